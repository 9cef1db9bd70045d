#include "loops/nest.h"

#include <algorithm>

#include "core/arithmetic.h"

namespace laneops {
namespace {

bool Continues(const Axis& inner, const Axis& outer) {
  for (int operand = 0; operand < kMaxOperands; ++operand) {
    // Unsigned, as the product may be one step past what phase 1 found to fit.
    const uint64_t next = static_cast<uint64_t>(inner.strides[operand]) * static_cast<uint64_t>(inner.extent);
    if (static_cast<uint64_t>(outer.strides[operand]) != next) return false;
  }
  return true;
}

}  // namespace

Nest::Nest(const std::array<const View*, kMaxOperands>& operands, int leader) {
  const Dims& shape = operands[0]->shape;
  for (int i = shape.size() - 1; i >= 0; --i) {
    if (shape[i] == 1) continue;
    Axis axis = {.extent = shape[i], .tile = 1, .strides = {}};
    for (int operand = 0; operand < kMaxOperands; ++operand) {
      const View* const view = operands[operand];
      if (view != nullptr) axis.strides[operand] = view->strides[i] * static_cast<int64_t>(SizeOf(view->dtype));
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

void Nest::FollowMemoryOf(int operand) {
  const auto rank_of = [operand](const Axis& axis) { return static_cast<uint64_t>(axis.strides[operand] - 1); };
  for (int i = 0; i < axes.size(); ++i) {
    if (Axis& axis = axes[i]; axis.strides[operand] < 0) {
      for (int other = 0; other < kMaxOperands; ++other) {
        start_[other] += axis.strides[other] * (axis.extent - 1);
        axis.strides[other] = -axis.strides[other];
      }
    }
    for (int j = i; j > 0 && rank_of(axes[j - 1]) > rank_of(axes[j]); --j) std::swap(axes[j - 1], axes[j]);
  }
  for (int i = axes.size() - 1; i > 0; --i) {
    if (Continues(axes[i - 1], axes[i])) axes[i - 1].extent *= axes.take(i).extent;
  }
}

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
  for (const Cut& cut : cuts_) count *= Contains(set, cut.axis) ? cut.tiles : 1;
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
  for (const Cut& cut : cuts_) {
    const Axis& axis = axes[cut.axis];
    const int64_t laps = index < cut.tiles ? 0 : index / cut.tiles;
    const int64_t first = (index - (laps * cut.tiles)) * axis.tile;
    index = laps;
    for (int operand = 0; operand < kMaxOperands; ++operand) tile.offsets[operand] += first * axis.strides[operand];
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
