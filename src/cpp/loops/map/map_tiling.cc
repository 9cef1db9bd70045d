#include "loops/map/map_tiling.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "simd/move_kernels.h"

namespace laneops {
namespace {

// Elements from which a row is better processed where it lies than gathered with others.
constexpr int64_t kLongRow = 512;
constexpr int64_t kLongestCopyBytes = int64_t{1} << 30;

using AxisOrder = InlineVector<int, kMaxAxes>;

// The axes that the input moves along, from its smallest stride up.
AxisOrder InputOrder(const Nest& nest) {
  const auto stride = [&](int axis) { return std::abs(nest.axes[axis].strides[0]); };
  AxisOrder order;
  for (int axis = 0; axis < nest.axes.size(); ++axis) {
    if (stride(axis) == 0) continue;
    int place = order.size();
    while (place > 0 && stride(order[place - 1]) > stride(axis)) --place;
    order.insert(place, axis);
  }
  return order;
}

void GrowAlong(Nest& nest, const AxisOrder& order, int64_t budget) {
  for (const int axis : order) {
    nest.GrowTile(axis, budget);
    if (nest.axes[axis].is_cut()) return;
  }
}

AxisOrder FirstAxes(int count) {
  AxisOrder order;
  for (int axis = 0; axis < count; ++axis) order.push_back(axis);
  return order;
}

bool HasLongRows(const Nest& nest, int out, const Steps& steps) {
  const Axis& row = nest.axes[0];
  return row.extent >= kLongRow && row.strides[0] == static_cast<int64_t>(SizeOf(steps.input())) &&
         row.strides[out] == static_cast<int64_t>(SizeOf(steps.output()));
}

// A huge output has left the caches before anyone reads it, so it is not worth fetching into them. That pays for an
// extra copy where writing is most of the work.
bool ShouldStream(const Nest& nest, int out, const Steps& steps) {
  constexpr int64_t kHugeBytes = int64_t{32} << 20;
  const auto size = static_cast<int64_t>(SizeOf(steps.output()));
  return MoveKernels::Get().stream != nullptr && (steps.empty() || SizeOf(steps.output()) > SizeOf(steps.input())) &&
         nest.Elements() * size >= kHugeBytes && nest.axes[0].strides[out] == size;
}

MapTiling ChooseTile(Nest& nest, int out, const Steps& steps, const TileLimits& limits) {
  const auto widest = static_cast<int64_t>(steps.widest());
  const auto budget = [&](int64_t bytes) {
    return std::min(bytes >> std::countr_zero(steps.widest()), limits.max_elements);
  };
  const AxisOrder output_order = FirstAxes(nest.axes.size());
  Pipeline::Route route = {.from = 0, .to = out};

  int64_t count = 1;
  for (Axis& axis : nest.axes) count *= axis.tile = axis.extent;
  if (count <= budget(kBufferedTileBytes)) return {route, RoundUp(count * widest, kWorkspaceAlignment)};
  nest.ShrinkTileToOne();

  const AxisOrder input_order = InputOrder(nest);
  if (!input_order.empty() && input_order[0] != *std::ranges::min_element(input_order)) {
    const int64_t elements = budget(kTransposingTileBytes);
    const int64_t side = int64_t{1} << (std::bit_width(static_cast<uint64_t>(elements)) / 2);
    GrowAlong(nest, input_order, side);
    GrowAlong(nest, output_order, elements);
    GrowAlong(nest, input_order, elements);
    // Rows that lie a multiple of this apart compete for a few of the cache's sets.
    constexpr int64_t kAliasingStride = 512;
    route.is_staged = limits.may_stage && nest.axes[input_order[0]].strides[out] % kAliasingStride == 0;
    route.is_streamed = route.is_staged && ShouldStream(nest, out, steps);
    return {route, kTransposingTileBytes, true};
  }

  route.is_streamed = ShouldStream(nest, out, steps);
  const auto try_tile = [&](const AxisOrder& order, int64_t bytes) {
    nest.ShrinkTileToOne();
    GrowAlong(nest, order, budget(bytes));
    return Pipeline::BuffersNeeded(nest, route, steps) == 0;
  };
  // A copy of long rows makes one pass by itself, and the C library does best with great lengths.
  const bool is_one_copy = limits.is_serial && steps.empty() && nest.axes[0].extent >= kLongRow / 4;
  if (try_tile(output_order, is_one_copy ? kLongestCopyBytes : kDirectTileBytes)) return {route, 0};
  const bool is_dense = nest.IsDense(0, SizeOf(steps.input())) && nest.IsDense(out, SizeOf(steps.output()));
  const bool by_rows = !is_dense && HasLongRows(nest, out, steps);
  if (by_rows && try_tile({0}, kDirectTileBytes)) return {route, 0};
  try_tile(by_rows ? AxisOrder{0} : output_order, kBufferedTileBytes);
  return {route, kBufferedTileBytes};
}

}  // namespace

MapTiling TileMap(Nest& nest, int out, const Steps& steps, const TileLimits& limits) {
  const MapTiling tiling = ChooseTile(nest, out, steps, limits);
  const bool splits_rows = !tiling.transposes && !Contains(limits.fastest, 0);
  nest.NumberTiles(splits_rows ? kAllAxes : limits.fastest);
  return tiling;
}

}  // namespace laneops
