#pragma once

#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// `rank` may be null. `dtype` is the one to compute in.
PlanPtr MakeLstsqPlan(const View& a, const View& b, const View& x, const View* rank, DType dtype, double rcond,
                      int threads);

}  // namespace laneops
