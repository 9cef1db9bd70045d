#include "ops/linalg/qr/lane_qr.h"

#include <algorithm>

namespace laneops {

LaneQr::LaneQr(const QrProblem& problem) : Factorization(problem), packer_(problem.dtype) {
  group_size_ = packer_.kernels().group_size;
  state_.Reserve(packer_.BytesFor(problem.rows, problem.columns));
  taus_ = state_.Reserve(packer_.BytesFor(2, problem.reflectors()));
  b_ = scratch_.Reserve(packer_.BytesFor(problem.rows, problem.b_columns));
  permutation_ = scratch_.Reserve(packer_.BytesFor(1, problem.columns));
  const int64_t result_rows = problem.q_columns > 0 ? problem.rows : problem.reflectors();
  const int64_t columns = std::max(problem.columns, problem.q_columns);
  result_ = scratch_.Reserve(packer_.BytesFor(result_rows, columns));
  staging_ = scratch_.Reserve(problem.dense ? 0 : packer_.BytesFor(problem.rows, std::max(columns, problem.b_columns)));
}

void LaneQr::Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const {
  const LaneMatrix b = InLanes(memory.scratch + b_, problem_.rows, problem_.b_columns);
  const LaneMatrix r = InLanes(memory.scratch + result_, operands.r.rows, problem_.columns);
  std::byte* const permutation = problem_.pivoting ? memory.scratch + permutation_ : nullptr;
  packer_.Pack(operands.a.From(first), count, GroupAt(memory.state, memory));
  if (b.columns > 0) packer_.Pack(operands.b.From(first), count, GroupAt(b.data, memory));
  packer_.kernels().factor(Factors(memory), b, r, permutation);
  packer_.Unpack(GroupAt(r.data, memory), operands.r.From(first), count);
  if (problem_.pivoting) packer_.Unpack(GroupAt(permutation, memory), operands.permutation.From(first), count);
  if (b.columns == 0) return;
  packer_.Unpack(GroupAt(b.data, memory), operands.c.From(first), count);
  std::byte* const residual = b.data + packer_.BytesFor(problem_.reflectors(), problem_.b_columns);
  packer_.Unpack(GroupAt(residual, memory), operands.residual.From(first), count);
}

void LaneQr::FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const {
  const LaneMatrix q = InLanes(memory.scratch + result_, problem_.rows, problem_.q_columns);
  if (problem_.seed != Seed::kIdentity) packer_.Pack(operands.seed.From(first), count, GroupAt(q.data, memory));
  packer_.kernels().form_q(Factors(memory), q, problem_.seed);
  packer_.Unpack(GroupAt(q.data, memory), operands.q.From(first), count);
}

LaneFactors LaneQr::Factors(QrMemory memory) const {
  return {InLanes(memory.state, problem_.rows, problem_.columns), memory.state + taus_, problem_.positive};
}

}  // namespace laneops
