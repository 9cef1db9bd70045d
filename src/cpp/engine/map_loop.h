// The tiled loop from one input to one output that every elementwise operator runs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/map_tiling.h"
#include "engine/nest.h"
#include "engine/pipeline.h"
#include "engine/steps.h"
#include "engine/work.h"

namespace laneops {

class MapLoop {
 public:
  // `nest` follows the memory of operand `out`, and outlives the loop, which cuts it into tiles. Operand 0 is the
  // input.
  MapLoop(Nest& nest, int out, const Steps& steps, const TileLimits& limits = {});

  int64_t scratch_size() const { return tiling_.buffer_size * pipeline_.buffers_needed(); }
  const char* path() const;
  WorkSplit Split(int threads) const;

  void Run(const Tile& tile, const std::byte* x, std::byte* out, std::byte* scratch,
           const Scaling& scaling = {}) const {
    const Buffers buffers = {scratch, pipeline_.buffers_needed() == 2 ? scratch + tiling_.buffer_size : nullptr};
    pipeline_.Run(tile, x + tile.offsets[0], out + tile.offsets[tiling_.route.to], buffers, scaling);
  }

  void RunTiles(int64_t first, int64_t end, const std::byte* x, std::byte* out, std::byte* scratch) const;

 private:
  const Nest& nest_;
  MapTiling tiling_;
  Pipeline pipeline_;
};

}  // namespace laneops
