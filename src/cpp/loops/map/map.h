// Elementwise operators: one pass over cache-sized tiles, whatever the dtypes and strides.
#pragma once

#include "core/view.h"
#include "loops/steps.h"
#include "runtime/plan.h"

namespace laneops {

// Operand 0 is `x` and operand 1 is `out`; they have one shape. Without steps, bits are copied.
PlanPtr PlanMap(const View& x, const Steps& steps, const View& out, int threads);

}  // namespace laneops
