// The batch axes of an operator's operands, cut into runs of evenly spaced matrices and shared among threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/function_ref.h"
#include "core/inline_vector.h"
#include "core/view.h"
#include "ops/linalg/matrices.h"
#include "ops/linalg/qr/factorization.h"
#include "runtime/plan.h"

namespace laneops {

class Batch {
 public:
  using Views = std::array<const View*, kMaxOperands>;
  using Runs = std::array<Matrices, kMaxOperands>;

  // The first `rank` axes of each view are the batch. One axis after them is a column, and none a single number. A
  // null view is an operand that takes no part.
  Batch(const Views& views, int rank);

  int64_t run_length() const { return run_length_; }
  // Whether any matrix of floating numbers has another dtype.
  bool Converts(DType dtype) const;
  // Whether every matrix of floating numbers is dense and has this dtype.
  bool IsDense(DType dtype) const;

  // Decides whether threads take whole matrices or share each one, and returns how many may share one.
  int DivideThreads(const QrProblem& problem, int threads);
  // Fixes the tasks, given how the matrices are factored.
  void Schedule(const Factorization& factorization);
  int workers() const { return workers_; }

  // Calls `body` on each task: matrices [begin, end) of `runs`, which start at a multiple of the group size.
  void ForEachTask(const Origins& origins,
                   FunctionRef<void(const Runs& runs, int64_t begin, int64_t end, int worker)> body) const;

 private:
  struct Axis {
    int64_t extent;
    std::array<int64_t, kMaxOperands> strides;
  };

  Runs runs_;
  InlineVector<Axis, kMaxRank> outer_axes_;
  int64_t run_length_ = 1;
  int64_t run_count_ = 1;
  int64_t task_length_ = 1;
  int workers_ = 1;
};

}  // namespace laneops
