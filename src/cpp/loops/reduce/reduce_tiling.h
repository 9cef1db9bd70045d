// Chooses the tiles of a reduction.
#pragma once

#include <cstdint>

#include "loops/nest.h"
#include "loops/reduce/fold.h"
#include "loops/steps.h"

namespace laneops {

// Results that one tile may add to.
inline constexpr int64_t kMaxTileResults = 1024;

enum class Passes : uint8_t {
  kOne,      // a tile that can be read where it lies may be of any size
  kSeveral,  // every tile fits a buffer, stays in the cache, and has no columns much narrower than a vector
};

// The elements that a buffer must hold.
constexpr int64_t MostBufferedElements(Passes passes) { return passes == Passes::kOne ? 4096 : 16384; }

// A tile is a FoldBlock, each of whose three axes stands for a set of the nest's. They come in this order.
struct ReduceTiling {
  AxisSet inner;
  AxisSet depth;  // the reduced axes
  AxisSet outer;
  FoldBlock::Layout layout;
  // Whether the kernel reads the input where it lies, in which case a tile is long in one axis of each set at most.
  bool is_direct;
  // The elements that a row of tiles would hold if there were one slab.
  int64_t slab_group_elements;
};

// Reorders the axes of `nest`, which follows the memory of the input (operand 0), and cuts it into tiles, numbered
// along the reduced axes first. `steps` bring the input to the dtype that is computed in.
//
// A slab is the part of the input that spans the axes up to the last reduced one. Whatever decides the order of the
// arithmetic is chosen from one slab, so the bits of a result do not depend on how many slabs there are.
ReduceTiling TileReduction(Nest& nest, AxisSet reduced, const Steps& steps, Passes passes);

}  // namespace laneops
