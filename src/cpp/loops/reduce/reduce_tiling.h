// Chooses the tiles of a reduction.
#pragma once

#include <cstdint>

#include "loops/nest.h"
#include "loops/steps.h"

namespace laneops {

// Results that one tile may add to.
inline constexpr int64_t kMaxTileResults = 1024;
// Elements of a tile that must first be gathered or converted.
inline constexpr int64_t kStagedTileElements = 4096;

// A tile is a FoldBlock, each of whose three axes stands for a set of the nest's. They come in this order.
struct ReduceTiling {
  AxisSet inner;
  AxisSet depth;  // the reduced axes
  AxisSet outer;
  // Whether the kernel reads the input where it lies, in which case a tile is long in one axis of each set at most.
  bool is_direct;
};

// Reorders the axes of `nest`, which follows the memory of the input (operand 0), and cuts it into tiles, numbered
// along the reduced axes first. Those are the axes along which operand 1 does not move. `steps` bring the input to
// the dtype that is computed in.
ReduceTiling TileReduction(Nest& nest, const Steps& steps);

}  // namespace laneops
