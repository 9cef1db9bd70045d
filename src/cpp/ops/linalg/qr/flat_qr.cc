#include "ops/linalg/qr/flat_qr.h"

#include <algorithm>
#include <cstring>

#include "ops/linalg/tuning.h"

namespace laneops {

bool FlatQr::Suits(const QrProblem& problem) {
  return problem.pivoting && problem.rows < tuning::kFlatRows && problem.columns > tuning::kFlatColumns &&
         problem.b_columns == 0 && problem.seed == Seed::kIdentity;
}

FlatQr::FlatQr(const QrProblem& problem)
    : Factorization(problem),
      wide_(ComputeDType(IsComplex(problem.dtype), true)),
      rows_(wide_, problem.rows, problem.columns, problem.q_columns, false) {
  state_.Reserve(rows_.memory_bytes());
}

void FlatQr::Factor(const QrOperands& operands, int64_t first, int64_t /*count*/, QrMemory memory) const {
  const PivotedSystem system = rows_.Load(operands.a.From(first), {}, memory.state, memory.scratch);
  for (int64_t i = 0; i < problem_.q_columns; ++i) system.b.SetReal(i, i, 1);
  SolverKernels::Get()[wide_].factor_pivoted(system, problem_.positive);
  Copy(system.a, operands.r.From(first), memory.scratch);

  const Matrices permutation = operands.permutation.From(first);
  const auto entry = [origin = permutation.origin, step = permutation.column_stride](int64_t j) {
    return origin + j * step;
  };
  for (int32_t j = 0, end = static_cast<int32_t>(problem_.columns); j < end; ++j) std::memcpy(entry(j), &j, sizeof j);
  for (int64_t j = 0; j < problem_.rows; ++j)
    std::swap_ranges(entry(j), entry(j) + sizeof(int32_t), entry(system.swaps[j]));
}

void FlatQr::FormQ(const QrOperands& operands, int64_t first, int64_t /*count*/, QrMemory memory) const {
  const Matrices adjoint = rows_.At(memory.state).b;
  Conjugate(adjoint);
  Copy(adjoint.Transposed(), operands.q.From(first), memory.scratch);
}

}  // namespace laneops
