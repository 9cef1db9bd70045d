#include "ops/linalg/qr/tiny_qr.h"

#include <algorithm>

#include "ops/linalg/kernels/linalg_kernels.h"
#include "ops/linalg/tuning.h"

namespace laneops {

bool TinyQr::Suits(const QrProblem& problem) {
  return problem.rows == problem.columns && problem.rows >= 2 && problem.rows <= 4 && !IsComplex(problem.dtype) &&
         !problem.pivoting && problem.b_columns == 0 && problem.seed == Seed::kIdentity;
}

TinyQr::TinyQr(const QrProblem& problem, int64_t count) : Factorization(problem) {
  group_size_ = std::min(count, tuning::kTinyGroup);
  staging_bytes_ = Matrices::Dense(nullptr, problem.dtype, problem.rows, problem.columns).stride * group_size_;
  state_.Reserve(3 * staging_bytes_);
}

void TinyQr::Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const {
  const Matrices* const given[] = {&operands.a, &operands.q, &operands.r};
  Matrices dense[3];
  bool staged[3] = {};
  for (int i = 0; i < 3; ++i) {
    if (given[i]->empty()) continue;
    dense[i] = Matrices::Dense(memory.state + i * staging_bytes_, problem_.dtype, problem_.rows, problem_.columns);
    staged[i] = !given[i]->IsDense(problem_.dtype) || (count > 1 && given[i]->stride != dense[i].stride);
    if (!staged[i]) dense[i].origin = given[i]->From(first).origin;
  }
  if (staged[0]) Copy(operands.a.From(first), dense[0], memory.scratch, count);
  const TinyMatrices matrices = {dense[0].origin, dense[1].origin, dense[2].origin, static_cast<size_t>(problem_.rows),
                                 static_cast<size_t>(count)};
  LinalgKernels::Get()[problem_.dtype].lanes.factor_tiny(matrices, problem_.positive);
  for (int i = 1; i < 3; ++i) {
    if (staged[i]) Copy(dense[i], given[i]->From(first), memory.scratch, count);
  }
}

}  // namespace laneops
