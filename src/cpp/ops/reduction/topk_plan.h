#pragma once

#include <cstdint>

#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// The operands are `x`, `values` and `indices`. An output of one element may have any rank.
PlanPtr PlanTopKAlong(const View& x, int axis, int64_t k, bool prefers_largest, const View& values, const View& indices,
                      int threads);

}  // namespace laneops
