#pragma once

#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// `dtype` is the one to compute in.
PlanPtr MakeCholeskyPlan(const View& a, const View& l, DType dtype, int threads);

}  // namespace laneops
