// The plan of a solver that takes a matrix per SIMD lane.
#pragma once

#include <cstdint>

#include "loops/batch.h"
#include "ops/linalg/kernels/solver_kernels.h"
#include "runtime/plan.h"

namespace laneops {

struct LaneProblem {
  const char* path;
  DType dtype;
  LaneSolver kernel;
  int inputs;  // the batch's first operands; the rest are outputs
  double work;
  MatrixForm form = MatrixForm::kGeneral;
  RankRule rule = {};
  int64_t scratch_elements = 0;
  // The last of a task's operands may be several matrices, this many bytes apart. In lanes they are one below another.
  int64_t layers = 1;
  int64_t layer_stride = 0;
};

// Whether a run of `count` square systems, with `columns` columns in all, is solved in lanes.
bool EliminatesInLanes(DType dtype, int64_t side, int64_t columns, int64_t count);

PlanPtr MakeLanePlan(const Batch& batch, const LaneProblem& problem);

}  // namespace laneops
