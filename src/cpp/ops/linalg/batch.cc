#include "ops/linalg/batch.h"

#include <algorithm>

#include "ops/linalg/tuning.h"
#include "runtime/threads.h"

namespace laneops {
namespace {

// 0 if the operand is empty, whose strides nothing has checked.
int64_t ByteStride(const View* view, int axis) {
  if (view == nullptr || axis >= view->rank() || std::ranges::count(view->shape, 0) > 0) return 0;
  return view->strides[axis] * static_cast<int64_t>(SizeOf(view->dtype));
}

}  // namespace

Batch::Batch(const Views& views, int rank) {
  for (int axis = 0; axis < rank; ++axis) {
    Axis next = {.extent = views[0]->shape[axis], .strides = {}};
    if (next.extent == 1) continue;
    bool merges = !outer_axes_.empty();
    for (int slot = 0; slot < kMaxOperands; ++slot) {
      next.strides[slot] = ByteStride(views[slot], axis);
      merges = merges && outer_axes_.back().strides[slot] == (Checked(next.strides[slot]) * next.extent).value();
    }
    if (merges) next.extent *= outer_axes_.take(outer_axes_.size() - 1).extent;
    outer_axes_.push_back(next);
  }

  Axis run = {.extent = 1, .strides = {}};
  if (!outer_axes_.empty()) {
    const Axis* longest = std::ranges::max_element(outer_axes_, {}, &Axis::extent);
    run = outer_axes_.take(static_cast<int>(longest - outer_axes_.begin()));
  }
  run_length_ = run.extent;
  for (const Axis& axis : outer_axes_) run_count_ *= axis.extent;

  for (int slot = 0; slot < kMaxOperands; ++slot) {
    const View* view = views[slot];
    if (view == nullptr) continue;
    runs_[slot] = {.dtype = view->dtype,
                   .rows = view->rank() > rank ? view->shape[rank] : 1,
                   .columns = view->rank() > rank + 1 ? view->shape[rank + 1] : 1,
                   .row_stride = ByteStride(view, rank),
                   .column_stride = ByteStride(view, rank + 1),
                   .stride = run.strides[slot]};
  }
}

bool Batch::Converts(DType dtype) const {
  return std::ranges::any_of(
      runs_, [&](const Matrices& run) { return !run.empty() && run.dtype != dtype && run.dtype != kInt32; });
}

bool Batch::IsDense(DType dtype) const {
  return std::ranges::all_of(
      runs_, [&](const Matrices& run) { return run.empty() || run.IsDense(dtype) || run.dtype == kInt32; });
}

int Batch::DivideThreads(const QrProblem& problem, int threads) {
  const int64_t count = run_count_ * run_length_;
  const bool shares = count == 1 || (count < int64_t{4} * threads && problem.work() >= tuning::kSharedMatrixWork);
  workers_ = shares ? 1 : threads;
  return shares ? threads : 1;
}

void Batch::Schedule(const Factorization& factorization) {
  task_length_ = factorization.GroupsPerTask() * factorization.group_size();
  workers_ = static_cast<int>(std::clamp<int64_t>(run_count_ * run_length_ / task_length_, 1, workers_));
}

void Batch::ForEachTask(const Origins& origins, FunctionRef<void(const Runs&, int64_t, int64_t, int)> body) const {
  const int64_t tasks_per_run = CeilDiv(run_length_, task_length_);
  ParallelFor(workers_, run_count_ * tasks_per_run, [&](int64_t task, int worker) {
    Runs runs = runs_;
    for (int slot = 0; slot < kMaxOperands; ++slot) runs[slot].origin = origins[slot];
    int64_t run = task / tasks_per_run;
    for (const Axis& axis : outer_axes_) {
      for (int slot = 0; slot < kMaxOperands; ++slot) runs[slot].origin += run % axis.extent * axis.strides[slot];
      run /= axis.extent;
    }
    const int64_t begin = task % tasks_per_run * task_length_;
    body(runs, begin, std::min(begin + task_length_, run_length_), worker);
  });
}

}  // namespace laneops
