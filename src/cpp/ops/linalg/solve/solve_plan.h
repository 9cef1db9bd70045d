#pragma once

#include "core/view.h"
#include "ops/linalg/kernels/solver_kernels.h"
#include "runtime/plan.h"

namespace laneops {

// The three have one batch shape. A null `b` stands for the identity. `dtype` is the one to compute in.
PlanPtr MakeSolvePlan(const View& a, const View* b, const View& x, MatrixForm form, DType dtype, int threads);

}  // namespace laneops
