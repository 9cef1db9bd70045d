#include "engine/linalg/lane_qr.h"

#include <algorithm>

#include "kernels/kernels.h"

namespace laneops {
namespace {

LaneMatrix InLanes(std::byte* data, int64_t rows, int64_t columns) {
  return {data, static_cast<size_t>(rows), static_cast<size_t>(columns)};
}

}  // namespace

LaneQr::LaneQr(const QrProblem& problem) : Factorization(problem), kernels_(Kernels().linalg[problem.dtype].lanes) {
  group_size_ = kernels_.group_size;
  const int64_t column_bytes = problem.rows * kernels_.element_bytes;
  state_.Reserve(column_bytes * problem.columns);
  taus_ = state_.Reserve(2 * problem.reflectors() * kernels_.element_bytes);
  b_ = scratch_.Reserve(column_bytes * problem.b_columns);
  permutation_ = scratch_.Reserve(problem.columns * kernels_.element_bytes);
  const int64_t result_rows = problem.q_columns > 0 ? problem.rows : problem.reflectors();
  const int64_t columns = std::max({problem.columns, problem.q_columns, int64_t{2}});
  result_ = scratch_.Reserve(result_rows * columns * kernels_.element_bytes);
  staging_ = scratch_.Reserve(problem.dense ? 0 : column_bytes * std::max(columns, problem.b_columns));
}

void LaneQr::Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const {
  const LaneMatrix r = InLanes(memory.scratch + result_, operands.r.rows, problem_.columns);
  const LaneMatrix c = PackAndFactor(operands, first, count, r, memory);
  Unpack(r.data, operands.r, first, count, memory.scratch);
  if (problem_.b_columns > 0) Unpack(c.data, operands.c, first, count, memory.scratch);
  if (problem_.pivoting) Unpack(memory.scratch + permutation_, operands.permutation, first, count, memory.scratch);
}

void LaneQr::FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const {
  const LaneMatrix q = InLanes(memory.scratch + result_, problem_.rows, problem_.q_columns);
  if (problem_.seed != Seed::kIdentity) Pack(operands.seed, first, count, q.data, memory.scratch);
  kernels_.form_q(Factors(memory), q, problem_.seed);
  Unpack(q.data, operands.q, first, count, memory.scratch);
}

void LaneQr::Solve(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory, double* condition) const {
  const LaneMatrix c = PackAndFactor(operands, first, count, {}, memory);
  kernels_.solve(Factors(memory).a, c, memory.scratch + result_, condition);
  if (problem_.b_columns > 0) Unpack(c.data, operands.c, first, count, memory.scratch);
}

LaneFactors LaneQr::Factors(QrMemory memory) const {
  return {InLanes(memory.state, problem_.rows, problem_.columns), memory.state + taus_, problem_.positive};
}

LaneMatrix LaneQr::PackAndFactor(const QrOperands& operands, int64_t first, int64_t count, const LaneMatrix& r,
                                 QrMemory memory) const {
  const LaneMatrix b = InLanes(memory.scratch + b_, problem_.rows, problem_.b_columns);
  Pack(operands.a, first, count, memory.state, memory.scratch);
  if (problem_.b_columns > 0) Pack(operands.b, first, count, b.data, memory.scratch);
  kernels_.factor(Factors(memory), b, r, problem_.pivoting ? memory.scratch + permutation_ : nullptr);
  return InLanes(b.data, problem_.reflectors(), problem_.b_columns);
}

void LaneQr::Pack(const Matrices& from, int64_t first, int64_t count, std::byte* lanes, std::byte* scratch) const {
  const LaneMatrix to = InLanes(lanes, from.rows, from.columns);
  if (from.IsDense(problem_.dtype)) return kernels_.pack(from.origin + first * from.stride, from.stride, count, to);
  const Matrices dense = Matrices::Dense(scratch + staging_, problem_.dtype, from.rows, from.columns);
  Copy(from.From(first), dense, scratch, count);
  kernels_.pack(dense.origin, dense.stride, count, to);
}

void LaneQr::Unpack(std::byte* lanes, const Matrices& to, int64_t first, int64_t count, std::byte* scratch) const {
  const LaneMatrix from = InLanes(lanes, to.rows, to.columns);
  if (to.IsDense(problem_.dtype)) return kernels_.unpack(from, to.origin + first * to.stride, to.stride, count);
  const Matrices dense = Matrices::Dense(scratch + staging_, problem_.dtype, to.rows, to.columns);
  kernels_.unpack(from, dense.origin, dense.stride, count);
  Copy(dense, to.From(first), scratch, count);
}

}  // namespace laneops
