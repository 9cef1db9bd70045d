#pragma once

#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// Operand 0 is `x`. Operand 1 is `out`, seen with the shape of `x`: its strides are 0 along the reduced axes.
PlanPtr PlanMeanOver(const View& x, const View& out, int threads);

// Each element is first cast to `terms`, which is of no higher kind than `out`.
PlanPtr PlanSumOver(const View& x, DType terms, const View& out, int threads);

}  // namespace laneops
