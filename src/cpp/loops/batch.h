// The batch axes of an operator's operands, cut into runs of evenly spaced matrices and shared among threads.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "core/function_ref.h"
#include "core/view.h"
#include "loops/matrices.h"
#include "loops/nest.h"
#include "runtime/plan.h"

namespace laneops {

// Work is counted in multiply-adds.
class Batch {
 public:
  using Runs = std::array<Matrices, kMaxOperands>;

  // Threads share one matrix from this much work on.
  static constexpr double kSharedWork = 1 << 22;

  // The groups of `group_size` matrices, each of them `work`, that are worth handing to a thread.
  static int64_t GroupsPerTask(double work, int64_t group_size);

  // The views are in the order of the origins. Their first `rank` axes are the batch, which has one shape in all of
  // them and may have any strides, 0 too. One axis after them is a column, and none a single number. A null view,
  // which the first is not, is an operand that takes no part.
  Batch(std::initializer_list<const View*> views, int rank);

  int64_t count() const { return nest_.Elements(); }
  int64_t run_length() const { return nest_.axes[run_axis_].extent; }
  // An operand's shape and strides, without an origin.
  const Matrices& operator[](int operand) const { return runs_[operand]; }

  // Decides whether threads take whole matrices or share each one, and returns how many may share one.
  int DivideThreads(double work, int threads);
  // Fixes the tasks. Each but the last of a run is a multiple of `group_size`.
  void Schedule(double work, int64_t group_size = 1);
  int workers() const { return workers_; }

  // Calls `body` on each task, which is the first `count` matrices of `runs`.
  void ForEachTask(const Origins& origins, FunctionRef<void(Runs& runs, int64_t count, int worker)> body) const;

 private:
  Nest nest_;
  Runs runs_;
  int operands_;
  int run_axis_ = 0;
  int workers_ = 1;
};

}  // namespace laneops
