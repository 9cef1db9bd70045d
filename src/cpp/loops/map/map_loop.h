// The tiled loop from one input to one output that every elementwise operator runs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/map/map_tiling.h"
#include "loops/nest.h"
#include "loops/pipeline.h"
#include "loops/steps.h"
#include "runtime/work.h"

namespace laneops {

class MapLoop {
 public:
  // `nest` follows the memory of operand `out`, and outlives the loop, which cuts it into tiles. Operand 0 is the
  // input.
  MapLoop(Nest& nest, int out, const Steps& steps, const TileLimits& limits = {});

  int64_t scratch_size() const {
    return tiling_.route.is_streamed ? 0 : tiling_.buffer_size * pipeline_.buffers_needed();
  }
  const char* path() const;
  WorkSplit Split(int threads) const;

  // Runs one tile. A thread calls EndRun after its last.
  void Run(const Tile& tile, const std::byte* x, std::byte* out, std::byte* scratch, const Scaling& scaling = {}) const;
  void EndRun() const;

  void RunTiles(int64_t first, int64_t end, const std::byte* x, std::byte* out, std::byte* scratch) const;

 private:
  void RunOnStack(const Tile& tile, const std::byte* from, std::byte* to, const Scaling& scaling) const;

  const Nest& nest_;
  MapTiling tiling_;
  Pipeline pipeline_;
};

}  // namespace laneops
