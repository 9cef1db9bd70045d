#include "loops/reduce/reduce_tiling.h"

#include <algorithm>
#include <bit>

#include "loops/reduce/reduce_kernels.h"

namespace laneops {
namespace {

constexpr int64_t kDirectTileElements = int64_t{32} * 1024;
// A direct tile with fewer elements costs more in calls than gathering a larger one would.
constexpr int64_t kLeastDirectElements = 1024;
// A tile this deep makes adding its results to the totals cheap.
constexpr int64_t kGoodDepth = 32;
// The shortest row that fills a vector of every type, and the narrowest columns that do not waste most of one.
constexpr int64_t kLeastRow = 4;
constexpr int64_t kLeastWidth = 16;

// The axis with the smallest stride in `set`, which is the number of axes if there is none.
int FirstOf(const Nest& nest, AxisSet set) { return std::min(std::countr_zero(set), nest.axes.size()); }

void Lengthen(Nest& nest, int axis, int64_t longest) {
  if (axis < nest.axes.size()) nest.GrowTile(axis, nest.TileElements() * std::max<int64_t>(longest, 1));
}

// Whether the kernels would do better with all the results side by side.
bool IsTooSmallToFold(int64_t inner, int64_t depth) {
  return inner == 1 ? depth < kLeastRow : inner < kLeastWidth / 2 && inner * depth < 96;
}

bool TryDirectTile(Nest& nest, AxisSet reduced, AxisSet inner_axes, int64_t element_size) {
  if (nest.axes[0].strides[0] != element_size) return false;
  const int depth_axis = FirstOf(nest, reduced);
  int64_t deepest = FoldBlock::kMaxRowDepth;
  if (inner_axes != 0) {
    Lengthen(nest, 0, kMaxTileResults);
    const int64_t width = nest.axes[0].tile;
    const bool is_packed = depth_axis == 1 && depth_axis < nest.axes.size() && !nest.axes[0].is_cut() &&
                           nest.axes[1].strides[0] == width * element_size;
    if (!is_packed && width < kLeastWidth) return false;
    deepest = std::max<int64_t>(FoldBlock::kMaxColumnDepth, is_packed ? FoldBlock::kMaxPackedElements / width : 0);
  }
  Lengthen(nest, depth_axis, deepest);
  const int64_t inner = nest.TileElements(inner_axes);
  const int64_t depth = nest.TileElements(reduced);
  // A long fold has a tile to itself, so that how it is sliced does not depend on how many others there are.
  if (depth_axis == nest.axes.size() || !nest.axes[depth_axis].is_cut()) {
    Lengthen(nest, FirstOf(nest, ~(reduced | inner_axes)),
             std::min(kMaxTileResults, kDirectTileElements / depth) / inner);
  }

  if (nest.TileElements() == nest.Elements()) return !IsTooSmallToFold(inner, depth) || nest.Elements() < 256;
  return nest.TileElements() >= kLeastDirectElements && !IsTooSmallToFold(inner, depth) &&
         depth >= std::min(nest.Elements(reduced), kGoodDepth / 4);
}

// Takes the axes in the order of memory, but leaves room for a good depth.
void GrowStagedTile(Nest& nest, AxisSet reduced) {
  const int64_t most_results =
      std::min(kMaxTileResults, kStagedTileElements / std::min(nest.Elements(reduced), kGoodDepth));
  nest.ShrinkTileToOne();
  for (int axis = 0; axis < nest.axes.size(); ++axis) {
    const int64_t limit = Contains(reduced, axis) ? kStagedTileElements : most_results * nest.TileElements(reduced);
    nest.GrowTile(axis, std::min(limit, kStagedTileElements));
  }
}

}  // namespace

ReduceTiling TileReduction(Nest& nest, const Steps& steps) {
  const AxisSet all = AxesBefore(nest.axes.size());
  const AxisSet reduced = nest.BroadcastAxes(1);
  AxisSet inner = ~reduced & all & 1;
  const bool is_direct =
      steps.empty() && all != 0 && TryDirectTile(nest, reduced, inner, static_cast<int64_t>(SizeOf(steps.input())));
  if (!is_direct) {
    GrowStagedTile(nest, reduced);
    inner = AxesBefore(FirstOf(nest, reduced));
    if (IsTooSmallToFold(nest.TileElements(inner), nest.TileElements(reduced))) inner = all & ~reduced;
  }

  const auto in_memory_order = nest.axes;
  int count = 0;
  const auto append = [&](AxisSet set) {
    const int first = count;
    for (int i = 0; i < in_memory_order.size(); ++i) {
      if (Contains(set, i)) nest.axes[count++] = in_memory_order[i];
    }
    return AxesBefore(count) & ~AxesBefore(first);
  };
  const ReduceTiling tiling = {append(inner), append(reduced), append(~(inner | reduced)), is_direct};
  nest.NumberTiles(tiling.depth);
  return tiling;
}

}  // namespace laneops
