#include "loops/batch.h"

#include <algorithm>

#include "runtime/threads.h"

namespace laneops {
namespace {

// A task, and so a thread, gets at least this much work.
constexpr double kTaskWork = 1 << 17;
// What a matrix costs apart from its arithmetic.
constexpr double kMatrixOverhead = 64;

// 0 if the operand is empty, whose strides nothing has checked.
int64_t StrideOf(const View& view, int axis) {
  return axis >= view.rank() || std::ranges::count(view.shape, 0) > 0 ? 0 : view.strides[axis];
}

Nest NestOfBatchAxes(std::initializer_list<const View*> views, int rank) {
  std::array<View, kMaxOperands> batches;
  std::array<const View*, kMaxOperands> operands = {};
  int slot = 0;
  for (const View* view : views) {
    if (view != nullptr) {
      batches[slot].dtype = view->dtype;
      for (int axis = 0; axis < rank; ++axis) {
        batches[slot].shape.push_back(view->shape[axis]);
        batches[slot].strides.push_back(StrideOf(*view, axis));
      }
      operands[slot] = &batches[slot];
    }
    ++slot;
  }
  return {operands, 0};
}

}  // namespace

int64_t Batch::GroupsPerTask(double work, int64_t group_size) {
  return static_cast<int64_t>(kTaskWork / ((work + kMatrixOverhead) * static_cast<double>(group_size))) + 1;
}

Batch::Batch(std::initializer_list<const View*> views, int rank)
    : nest_(NestOfBatchAxes(views, rank)), operands_(static_cast<int>(views.size())) {
  if (nest_.axes.empty()) nest_.axes.push_back({.extent = 1, .tile = 1, .strides = {}});
  run_axis_ = static_cast<int>(std::ranges::max_element(nest_.axes, {}, &Axis::extent) - nest_.axes.begin());
  for (int slot = 0; slot < operands_; ++slot) {
    const View* view = views.begin()[slot];
    if (view == nullptr) continue;
    const auto size = static_cast<int64_t>(SizeOf(view->dtype));
    runs_[slot] = {.dtype = view->dtype,
                   .rows = view->rank() > rank ? view->shape[rank] : 1,
                   .columns = view->rank() > rank + 1 ? view->shape[rank + 1] : 1,
                   .row_stride = StrideOf(*view, rank) * size,
                   .column_stride = StrideOf(*view, rank + 1) * size,
                   .stride = nest_.axes[run_axis_].strides[slot]};
  }
}

int Batch::DivideThreads(double work, int threads) {
  const bool shares = count() == 1 || (count() < int64_t{4} * threads && work >= kSharedWork);
  workers_ = shares ? 1 : threads;
  return shares ? threads : 1;
}

void Batch::Schedule(double work, int64_t group_size) {
  const int64_t task_length = GroupsPerTask(work, group_size) * group_size;
  nest_.axes[run_axis_].tile = std::min(task_length, run_length());
  nest_.NumberTiles();
  workers_ = static_cast<int>(std::clamp<int64_t>(count() / task_length, 1, workers_));
}

void Batch::ForEachTask(const Origins& origins, FunctionRef<void(Runs&, int64_t, int)> body) const {
  ParallelFor(workers_, nest_.tile_count(), [&](int64_t task, int worker) {
    const Tile tile = nest_.TileAt(task);
    Runs runs = runs_;
    for (int slot = 0; slot < operands_; ++slot) runs[slot].origin = origins[slot] + tile.offsets[slot];
    body(runs, static_cast<int64_t>(tile.extents[run_axis_]), worker);
  });
}

}  // namespace laneops
