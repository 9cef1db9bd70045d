#include "loops/nest.h"

#include <algorithm>

#include "core/arithmetic.h"
#include "loops/axis_order.h"

namespace laneops {

Nest::Nest(std::span<const View* const> operands, int leader) : Nest(static_cast<int>(operands.size())) {
  const Dims& shape = operands[0]->shape;
  for (int i = shape.size() - 1; i >= 0; --i) {
    if (shape[i] == 1) continue;
    Axis axis = {.extent = shape[i], .tile = 1, .strides = {}};
    int64_t* stride = axis.strides.data();
    for (const View* const view : operands) {
      *stride++ = view != nullptr ? view->strides[i] * static_cast<int64_t>(SizeOf(view->dtype)) : 0;
    }
    axes.push_back(axis);
  }
  FollowMemoryOf(leader);
}

AxisSet Nest::BroadcastAxes(int operand) const {
  AxisSet set = 0;
  for (int i = 0; i < axes.size(); ++i) set |= axes[i].strides[operand] == 0 ? AxisSet{1} << i : 0;
  return set;
}

void Nest::FollowMemoryOf(int operand) { OrderAndMergeAxes(axes, operand_count_, operand, start_.data()); }

void Nest::GrowTile(int axis, int64_t budget) {
  Axis& grown = axes[axis];
  const int64_t across = TileElements(~(AxisSet{1} << axis));
  if (grown.extent <= budget && grown.extent * across <= budget) {
    grown.tile = grown.extent;
    return;
  }
  // Tiles of about one length leave no sliver at the end, and multiples of a vector block leave no tails.
  const int64_t room = budget / across;
  const int64_t multiple = room >= 256 ? 64 : (room >= 16 ? 16 : 1);
  const int64_t longest = std::max<int64_t>(room / multiple * multiple, 1);
  grown.tile = std::max(grown.tile, RoundUp(CeilDiv(grown.extent, CeilDiv(grown.extent, longest)), multiple));
}

void Nest::ShrinkTileToOne() {
  for (Axis& axis : axes) axis.tile = 1;
}

int64_t Nest::Elements(AxisSet set) const {
  int64_t elements = 1;
  for (int i = 0; i < axes.size(); ++i) elements *= Contains(set, i) ? axes[i].extent : 1;
  return elements;
}

int64_t Nest::TileElements(AxisSet set) const {
  int64_t elements = 1;
  for (int i = 0; i < axes.size(); ++i) elements *= Contains(set, i) ? axes[i].tile : 1;
  return elements;
}

int64_t Nest::TileCount(AxisSet set) const {
  int64_t count = 1;
  for (const CutAxis& cut : cuts_) count *= Contains(set, cut.axis) ? cut.tiles : 1;
  return count;
}

void Nest::NumberTiles(AxisSet fastest) {
  for (const AxisSet set : {fastest, ~fastest}) {
    for (int i = 0; i < axes.size(); ++i) {
      if (Contains(set, i) && axes[i].is_cut()) cuts_.push_back({i, CeilDiv(axes[i].extent, axes[i].tile)});
    }
  }
  tile_count_ = TileCount();
}

Tile Nest::TileAt(int64_t index) const {
  Tile tile = {.offsets = start_, .extents = {}, .is_whole = true};
  for (const Axis& axis : axes) tile.extents.push_back(static_cast<size_t>(axis.tile));
  for (const CutAxis& cut : cuts_) {
    const Axis& axis = axes[cut.axis];
    const int64_t laps = index < cut.tiles ? 0 : index / cut.tiles;
    const int64_t first = (index - (laps * cut.tiles)) * axis.tile;
    index = laps;
    for (int operand = 0; operand < operand_count_; ++operand) tile.offsets[operand] += first * axis.strides[operand];
    if (axis.extent - first < axis.tile) {
      tile.extents[cut.axis] = static_cast<size_t>(axis.extent - first);
      tile.is_whole = false;
    }
  }
  return tile;
}

bool Nest::IsDense(int operand, size_t element_size, AxisSet set) const {
  constexpr int64_t kNothingFits = -1;  // after an axis whose last tile is shorter
  auto expected = static_cast<int64_t>(element_size);
  for (int i = 0; i < axes.size(); ++i) {
    const Axis& axis = axes[i];
    if (!Contains(set, i) || axis.tile == 1) continue;
    if (expected == kNothingFits || axis.strides[operand] != expected) return false;
    expected = axis.is_cut() ? kNothingFits : expected * axis.tile;
  }
  return true;
}

}  // namespace laneops
