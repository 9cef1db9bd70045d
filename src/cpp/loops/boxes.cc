#include "loops/boxes.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/arithmetic.h"

namespace laneops {
namespace {

int64_t Product(const Dims& extents) {
  int64_t product = 1;
  for (const int64_t extent : extents) product *= extent;
  return product;
}

}  // namespace

LANEOPS_ONE_COPY Box Box::Whole(const Dims& shape) {
  Box box = {shape, shape};
  std::ranges::fill(box.start, 0);
  return box;
}

int64_t Box::count() const { return Product(extent); }

LANEOPS_ONE_COPY View WithRow(View view) { return view.rank() == 0 ? View::Dense(view.dtype, {1}) : view; }

LANEOPS_ONE_COPY Dims FitBox(Dims unit, const Dims& limit, const View& memory) {
  constexpr int64_t kShortestRow = 128;
  constexpr int64_t kShortestColumn = 32;
  const auto grow = [&](int axis, int64_t multiple) {
    unit[axis] = std::min(unit[axis] * std::max<int64_t>(multiple, 1), limit[axis]);
  };
  const int last = unit.size() - 1;
  int densest = last;
  for (int axis = 0; axis <= last; ++axis) {
    grow(axis, 1);
    const int64_t stride = std::abs(memory.strides[axis]);
    if (limit[axis] > 1 && stride != 0 && stride < std::abs(memory.strides[densest])) densest = axis;
  }
  grow(last, kShortestRow / unit[last]);
  grow(densest, kShortestColumn / unit[densest]);
  for (int axis = last; axis >= 0; --axis) grow(axis, kBoxElements / Product(unit));
  return unit;
}

LANEOPS_ONE_COPY Dims FitTile(const Dims& limit, const View& memory, int64_t row_unit) {
  constexpr int64_t kWholeBytes = 8;
  Dims unit = limit;
  std::ranges::fill(unit, 1);
  // A long unit leaves few boundaries to cross.
  unit.back() = row_unit <= kBoxElements / kWholeBytes ? std::lcm(row_unit, kWholeBytes) : kWholeBytes;
  return FitBox(unit, limit, memory);
}

BoxGrid::BoxGrid(const Box& whole, const Dims& extent) : whole_(whole), extent_(extent) {
  for (int axis = 0; axis < extent.size(); ++axis) size_ *= CeilDiv(whole.extent[axis], extent[axis]);
}

LANEOPS_ONE_COPY Box BoxGrid::operator[](int64_t index) const {
  Box box = whole_;
  for (int axis = extent_.size() - 1; axis >= 0; --axis) {
    const int64_t step = extent_[axis];
    if (step >= box.extent[axis]) continue;
    const int64_t boxes = CeilDiv(box.extent[axis], step);
    const int64_t skipped = index % boxes * step;
    index /= boxes;
    box.start[axis] += skipped;
    box.extent[axis] = std::min(step, box.extent[axis] - skipped);
  }
  return box;
}

BoxPlan::BoxPlan(const Dims& shape, const Dims& extent, int threads) : grid_(Box::Whole(shape), extent) {
  constexpr int64_t kElementCost = 16;
  split_ = {grid_.size(), Checked(Product(shape)) * kElementCost, threads};
}

void BoxPlan::Run(const Origins& origins, std::byte* workspace) const {
  split_.Run([&](int64_t first, int64_t end, int worker) {
    std::byte* const scratch = workspace + (worker * scratch_.size());
    for (int64_t index = first; index < end; ++index) RunBox(origins, grid_[index], scratch);
  });
}

}  // namespace laneops
