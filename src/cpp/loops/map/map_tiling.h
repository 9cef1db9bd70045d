// Chooses the tiles of an elementwise loop.
#pragma once

#include <cstdint>
#include <limits>

#include "loops/nest.h"
#include "loops/pipeline.h"
#include "loops/steps.h"

namespace laneops {

// In bytes of the widest element. Two buffers and the operands' own lines fit in the L1 cache.
inline constexpr int64_t kBufferedTileBytes = int64_t{8} * 1024;
// A transposing tile must be many cache lines long in both directions.
inline constexpr int64_t kTransposingTileBytes = int64_t{16} * 1024;
// Without buffers, tiles only divide the work between threads.
inline constexpr int64_t kDirectTileBytes = int64_t{128} * 1024;

struct TileLimits {
  int64_t max_elements = std::numeric_limits<int64_t>::max();
  AxisSet fastest = kAllAxes;  // the axes to number tiles along first, unless that would split rows
  bool is_serial = false;      // whether one thread does all the work
  bool may_stage = true;       // whether a plain copy may use a buffer
};

struct MapTiling {
  Pipeline::Route route;
  int64_t buffer_size;  // the same for all tensors that are larger than one tile
  bool transposes = false;
};

// Cuts `nest`, which follows the memory of operand `out`, into numbered tiles. Operand 0 is the input.
MapTiling TileMap(Nest& nest, int out, const Steps& steps, const TileLimits& limits);

}  // namespace laneops
