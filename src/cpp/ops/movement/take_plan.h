#pragma once

#include "runtime/executor.h"

namespace laneops {

// The operands are `x`, `indices` and `out`, in which the axes of `indices` stand for `axis` of `x`.
PlanPtr PlanGather(const View& x, int axis, const Operand& indices, const View& out, int threads);

}  // namespace laneops
