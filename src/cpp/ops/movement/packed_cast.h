#pragma once

#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// A cast from or to a packed dtype. Operand 0 is `x` and operand 1 is `out`; they have one shape.
PlanPtr PlanPackedCast(const View& x, const View& out, int threads);

}  // namespace laneops
