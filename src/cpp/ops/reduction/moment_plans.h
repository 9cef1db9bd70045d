#pragma once

#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// Operand 0 is `x`. Operand 1 is `out`, seen with the shape of `x`: its strides are 0 along the reduced axes.
PlanPtr PlanNormOver(const View& x, const View& out, int threads);

// (the sum of squared deviations + `addend`) / `divisor`
PlanPtr PlanVarianceOver(const View& x, const View& out, double addend, double divisor, int threads);

}  // namespace laneops
