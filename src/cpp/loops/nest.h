// The loops over several operands of one shape, cut into tiles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "core/inline_vector.h"
#include "core/view.h"
#include "loops/box_copy.h"
#include "runtime/plan.h"

namespace laneops {

// In bytes, for each operand.
using Offsets = std::array<int64_t, kMaxOperands>;

struct Axis {
  bool is_cut() const { return tile < extent; }

  int64_t extent;
  int64_t tile;  // the extent of a tile; the last may have less
  Offsets strides;
};

inline int64_t& ExtentOf(Axis& axis) { return axis.extent; }
inline int64_t& StrideOf(Axis& axis, int operand) { return axis.strides[operand]; }

// Bit i stands for axis i.
using AxisSet = uint32_t;
inline constexpr AxisSet kAllAxes = ~AxisSet{0};
constexpr AxisSet AxesBefore(int axis) { return (AxisSet{1} << axis) - 1; }
constexpr bool Contains(AxisSet set, int axis) { return ((set >> axis) & 1) != 0; }

struct Tile {
  size_t Count(AxisSet axes = kAllAxes) const {
    size_t count = 1;
    for (int i = 0; i < extents.size(); ++i) count *= Contains(axes, i) ? extents[i] : 1;
    return count;
  }

  Offsets offsets;  // of its first element, from each operand's origin
  InlineVector<size_t, kMaxAxes> extents;
  bool is_whole;
};

class Nest {
 public:
  // The operands have one shape; null ones have no strides. The axes follow the memory of operand `leader`.
  Nest(std::span<const View* const> operands, int leader);
  Nest(std::initializer_list<const View*> operands, int leader) : Nest(std::span(operands), leader) {}
  // Without axes yet: add them, then call FollowMemoryOf.
  explicit Nest(int operand_count) : operand_count_(operand_count) {}

  // The axes along which an operand does not move.
  AxisSet BroadcastAxes(int operand) const;

  // Makes the axes follow the memory of one operand, innermost first and broadcast ones last, and merges those that
  // continue each other in every operand.
  void FollowMemoryOf(int operand);

  // Lengthens the tile along one axis as far as `budget` elements in all allow.
  void GrowTile(int axis, int64_t budget);
  void ShrinkTileToOne();
  int64_t Elements(AxisSet set = kAllAxes) const;
  int64_t TileElements(AxisSet set = kAllAxes) const;
  int64_t TileCount(AxisSet set = kAllAxes) const;

  // Fixes the tiles. They are numbered along the axes of `fastest` first, and otherwise from the innermost out.
  void NumberTiles(AxisSet fastest = kAllAxes);
  int64_t tile_count() const { return tile_count_; }
  // Tile 0 is always whole.
  Tile TileAt(int64_t index) const;

  // Whether each tile, taken over `set`, lies in the operand's memory as it would in a buffer.
  bool IsDense(int operand, size_t element_size, AxisSet set = kAllAxes) const;

  InlineVector<Axis, kMaxAxes> axes;

 private:
  struct CutAxis {
    int axis;
    int64_t tiles;
  };

  int operand_count_;
  Offsets start_ = {};
  InlineVector<CutAxis, kMaxAxes> cuts_;
  int64_t tile_count_ = 1;
};

}  // namespace laneops
