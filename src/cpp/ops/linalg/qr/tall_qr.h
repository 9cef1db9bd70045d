// QR of a tall matrix by cache-sized row blocks (TSQR). Each block is factored alone, and then the stack of their
// triangles under the head, which is the matrix's top rows as they are.
//
// Householder QR's choices depend on the rows below the top square only through inner products, which the blocks'
// reflections preserve. So, unlike a TSQR that also factors the top, this gives LAPACK's signs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/function_ref.h"
#include "ops/linalg/qr/factorization.h"

namespace laneops {

// The last `count * rows` rows of a matrix, leaving at least a square. `rows` is a multiple of the columns: when the
// stack is cut in its turn, each block then starts with a whole triangle, which keeps the seeds triangular.
struct RowBlocks {
  int64_t count;
  int64_t rows;
  bool in_lanes;
};

class TallQr final : public Factorization {
 public:
  // Null when memory has run out.
  static FactorizationPtr Make(const QrProblem& problem, const RowBlocks& blocks, int threads);

  void Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  void FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  const char* path() const override {
    return blocks_.in_lanes ? "Householder, a row block per lane" : "blocked Householder by row blocks";
  }

 private:
  TallQr(const QrProblem& problem, const RowBlocks& blocks, int threads, FactorizationPtr block_qr,
         FactorizationPtr stack_qr);

  Matrices Stack(QrMemory memory, int64_t columns, int64_t offset) const;
  void ForEachGroup(QrMemory memory, FunctionRef<void(int64_t first, int64_t count, QrMemory memory)> body) const;

  const RowBlocks blocks_;
  const int64_t head_rows_;
  const FactorizationPtr block_qr_;
  const FactorizationPtr stack_qr_;
  const int64_t groups_;
  int64_t groups_per_task_;
  int threads_;
  // In the state, after that of `stack_qr_`. There is a block state per group, or per thread if Q is not wanted.
  int64_t a_stack_;
  int64_t b_stack_;
  int64_t block_states_;
};

}  // namespace laneops
