#include "ops/linalg/qr/lane_qr.h"

#include <algorithm>
#include <cstring>

#include "ops/linalg/kernels/linalg_kernels.h"
#include "simd/move_kernels.h"

namespace laneops {
namespace {

LaneMatrix InLanes(std::byte* data, int64_t rows, int64_t columns) {
  return {data, static_cast<size_t>(rows), static_cast<size_t>(columns)};
}

int64_t PitchOf(int64_t columns) { return static_cast<int64_t>(LaneMatrix::Pitch(columns)); }

}  // namespace

LaneQr::LaneQr(const QrProblem& problem) : Factorization(problem), kernels_(LinalgKernels::Get()[problem.dtype].lanes) {
  group_size_ = kernels_.group_size;
  const int64_t column_bytes = problem.rows * kernels_.element_bytes;
  state_.Reserve(column_bytes * PitchOf(problem.columns));
  taus_ = state_.Reserve(2 * problem.reflectors() * kernels_.element_bytes);
  b_ = scratch_.Reserve(column_bytes * PitchOf(problem.b_columns));
  permutation_ = scratch_.Reserve(problem.columns * kernels_.element_bytes);
  const int64_t result_rows = problem.q_columns > 0 ? problem.rows : problem.reflectors();
  const int64_t columns = std::max({problem.columns, problem.q_columns, int64_t{2}});
  result_ = scratch_.Reserve(result_rows * PitchOf(columns) * kernels_.element_bytes);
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

// A BoxCopy could do this, but would be planned anew for every group, however small.
void LaneQr::Transpose(const Matrices& dense, int64_t count, std::byte* lanes, bool packs) const {
  const size_t real_size = SizeOf(RealOf(problem_.dtype));
  const auto step = static_cast<ptrdiff_t>(real_size);
  const int64_t lane_row_bytes = PitchOf(dense.columns) * kernels_.element_bytes;
  if (packs && count < group_size_) std::memset(lanes, 0, dense.rows * lane_row_bytes);

  // Rows without padding move as one.
  const int64_t rows_at_once = PitchOf(dense.columns) == dense.columns ? dense.rows : 1;
  const size_t reals = rows_at_once * dense.columns * (IsComplex(problem_.dtype) ? 2 : 1);
  const auto matrices = static_cast<size_t>(count);
  const ptrdiff_t lane_step = step * static_cast<ptrdiff_t>(group_size_);
  const auto stride = static_cast<ptrdiff_t>(dense.stride);
  const MoveGrid grid = packs ? MoveGrid{real_size, {matrices, stride, step}, {reals, step, lane_step}}
                              : MoveGrid{real_size, {reals, lane_step, step}, {matrices, step, stride}};
  const bool fills_vectors = std::min(matrices, reals) * real_size >= kMoveVectorBytes;
  const MoveKernels::GridKernel move = fills_vectors ? MoveKernels::Get().transpose : MoveKernels::Get().items;
  for (int64_t row = 0; row < dense.rows; row += rows_at_once, lanes += lane_row_bytes) {
    move(packs ? dense.At(row, 0) : lanes, packs ? lanes : dense.At(row, 0), grid);
  }
}

void LaneQr::Pack(const Matrices& from, int64_t first, int64_t count, std::byte* lanes, std::byte* scratch) const {
  if (from.IsDense(problem_.dtype)) return Transpose(from.From(first), count, lanes, /*packs=*/true);
  const Matrices dense = Matrices::Dense(scratch + staging_, problem_.dtype, from.rows, from.columns);
  Copy(from.From(first), dense, scratch, count);
  Transpose(dense, count, lanes, /*packs=*/true);
}

void LaneQr::Unpack(std::byte* lanes, const Matrices& to, int64_t first, int64_t count, std::byte* scratch) const {
  if (to.IsDense(problem_.dtype)) return Transpose(to.From(first), count, lanes, /*packs=*/false);
  const Matrices dense = Matrices::Dense(scratch + staging_, problem_.dtype, to.rows, to.columns);
  Transpose(dense, count, lanes, /*packs=*/false);
  Copy(dense, to.From(first), scratch, count);
}

}  // namespace laneops
