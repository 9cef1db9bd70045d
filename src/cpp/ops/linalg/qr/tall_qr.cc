#include "ops/linalg/qr/tall_qr.h"

#include <algorithm>
#include <utility>

#include "loops/batch.h"
#include "ops/linalg/qr/lane_qr.h"
#include "ops/linalg/qr/strip_qr.h"
#include "ops/linalg/tuning.h"
#include "runtime/threads.h"

namespace laneops {

FactorizationPtr TallQr::Make(const QrProblem& problem, const RowBlocks& blocks, int threads) {
  QrProblem block = problem;
  block.rows = blocks.rows;
  block.seed = problem.pivoting || problem.seed == Seed::kDense ? Seed::kDense : Seed::kTriangular;
  block.positive = block.pivoting = false;
  FactorizationPtr block_qr = blocks.in_lanes ? MakeFactorization<LaneQr>(block) : MakeFactorization<StripQr>(block, 1);
  QrProblem stack = problem;
  stack.rows -= blocks.count * (blocks.rows - problem.columns);
  FactorizationPtr stack_qr = ChooseFactorization(stack, 1, threads);
  if (!block_qr || !stack_qr) return nullptr;
  return FactorizationPtr(new (std::nothrow)
                              TallQr(problem, blocks, threads, std::move(block_qr), std::move(stack_qr)));
}

TallQr::TallQr(const QrProblem& problem, const RowBlocks& blocks, int threads, FactorizationPtr block_qr,
               FactorizationPtr stack_qr)
    : Factorization(problem),
      blocks_(blocks),
      head_rows_(problem.rows - blocks.count * blocks.rows),
      block_qr_(std::move(block_qr)),
      stack_qr_(std::move(stack_qr)),
      groups_(CeilDiv(blocks.count, block_qr_->group_size())) {
  groups_per_task_ = Batch::GroupsPerTask(block_qr_->problem().work(), block_qr_->group_size());
  threads_ = static_cast<int>(std::clamp<int64_t>(groups_ / groups_per_task_, 1, threads));

  const int64_t stack_rows = stack_qr_->problem().rows;
  state_.Reserve(stack_qr_->state_bytes());
  a_stack_ = ReserveMatrix(state_, problem.dtype, stack_rows, std::max(problem.columns, problem.q_columns));
  b_stack_ = ReserveMatrix(state_, problem.dtype, stack_rows, problem.b_columns);
  block_states_ = state_.Reserve(Checked(block_qr_->state_bytes()) * (problem.q_columns > 0 ? groups_ : threads_));
  const Checked block_scratch = Checked(block_qr_->scratch_bytes()) * threads_;
  scratch_.Reserve(std::max(block_scratch.value(), stack_qr_->scratch_bytes()) - problem.copy_bytes());
}

void TallQr::Factor(const QrOperands& operands, int64_t first, int64_t /*count*/, QrMemory memory) const {
  const int64_t n = problem_.columns;
  const Matrices a = operands.a.From(first);
  const Matrices b = operands.b.From(first);
  // The stack's share of the residual comes first.
  const Matrices residual = operands.residual.From(first);
  const int64_t stack_residual_rows = stack_qr_->problem().rows - n;
  const QrOperands stack = {.a = Stack(memory, problem_.columns, a_stack_),
                            .b = Stack(memory, problem_.b_columns, b_stack_),
                            .r = operands.r.From(first),
                            .c = operands.c.From(first),
                            .residual = residual.RowBlocks(0, stack_residual_rows),
                            .permutation = operands.permutation.From(first)};
  const QrOperands blocks = {.a = a.RowBlocks(head_rows_, blocks_.rows),
                             .b = b.RowBlocks(head_rows_, blocks_.rows),
                             .r = stack.a.RowBlocks(head_rows_, n),
                             .c = stack.b.RowBlocks(head_rows_, n),
                             .residual = residual.RowBlocks(stack_residual_rows, blocks_.rows - n)};
  Copy(a.RowBlocks(0, head_rows_), stack.a.RowBlocks(0, head_rows_), memory.scratch);
  Copy(b.RowBlocks(0, head_rows_), stack.b.RowBlocks(0, head_rows_), memory.scratch);
  ForEachGroup(memory,
               [&](int64_t block, int64_t count, QrMemory own) { block_qr_->Factor(blocks, block, count, own); });
  stack_qr_->Factor(stack, 0, 1, memory);
}

void TallQr::FormQ(const QrOperands& operands, int64_t first, int64_t /*count*/, QrMemory memory) const {
  const Matrices q = operands.q.From(first);
  // The stack of A is no longer needed.
  const Matrices stack_q = Stack(memory, problem_.q_columns, a_stack_);
  stack_qr_->FormQ({.seed = operands.seed.From(first), .q = stack_q}, 0, 1, memory);
  Copy(stack_q.RowBlocks(0, head_rows_), q.RowBlocks(0, head_rows_), memory.scratch);
  const QrOperands blocks = {.seed = stack_q.RowBlocks(head_rows_, problem_.columns),
                             .q = q.RowBlocks(head_rows_, blocks_.rows)};
  ForEachGroup(memory,
               [&](int64_t block, int64_t count, QrMemory own) { block_qr_->FormQ(blocks, block, count, own); });
}

Matrices TallQr::Stack(QrMemory memory, int64_t columns, int64_t offset) const {
  return Matrices::Dense(memory.state + offset, problem_.dtype, stack_qr_->problem().rows, columns);
}

void TallQr::ForEachGroup(QrMemory memory, FunctionRef<void(int64_t, int64_t, QrMemory)> body) const {
  const int64_t size = block_qr_->group_size();
  ParallelFor(threads_, CeilDiv(groups_, groups_per_task_), [&](int64_t task, int worker) {
    for (int64_t group = task * groups_per_task_; group < std::min((task + 1) * groups_per_task_, groups_); ++group) {
      const int64_t slot = problem_.q_columns > 0 ? group : worker;
      body(group * size, std::min(size, blocks_.count - group * size),
           {memory.state + block_states_ + slot * block_qr_->state_bytes(),
            memory.scratch + worker * block_qr_->scratch_bytes()});
    }
  });
}

}  // namespace laneops
