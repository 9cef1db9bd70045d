// The tiled loop that every elementwise operator runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "loops/map/map.h"
#include "loops/map/map_runs.h"
#include "loops/map/map_tiling.h"
#include "loops/nest.h"
#include "loops/pipeline.h"
#include "runtime/work.h"

namespace laneops {

// Each input's pipeline brings a tile to the kernel, and the output's takes the results away. Without a kernel there
// is one input, which the output's pipeline reads itself.
class MapLoop {
 private:
  // Where an operand starts, and where its pipeline's buffers lie in a worker's scratch.
  struct Place {
    Buffers BuffersIn(std::byte* scratch) const { return {scratch + buffers[0], scratch + buffers[1]}; }

    int slot;
    int64_t offset;
    int64_t buffers[2];
  };

 public:
  // These are large, so the caller provides room for just as many as the kernel has inputs.
  struct Input {
    Place place;
    MapOperand::LiteralBytes literal;
    bool is_direct;  // whether the kernel reads it where it lies
    std::optional<Pipeline> pipeline;
  };

  MapLoop(std::span<const MapOperand> inputs, const MapKernel& kernel, const MapOperand& out, Input* input_storage,
          const TileOptions& options);
  MapLoop(const MapLoop&) = delete;
  MapLoop& operator=(const MapLoop&) = delete;

  int64_t tile_count() const { return nest_.tile_count(); }
  int64_t scratch_size() const { return scratch_size_; }
  const char* path() const;
  WorkSplit Split(int threads) const { return {tile_count(), cost_, threads}; }

  // `origins` is indexed by the operands' slots.
  void RunTiles(int64_t first, int64_t end, std::byte* const* origins, std::byte* scratch) const;

 private:
  // What an input's buffer holds from an earlier tile, which a broadcast one can often use again.
  struct Loaded {
    const std::byte* source;
    size_t count;  // of that tile's elements
    const std::byte* elements;
  };

  void RunTiles(int64_t first, int64_t end, std::byte* const* origins, std::byte* scratch, Buffers out_buffers) const;
  void StreamTiles(int64_t first, int64_t end, std::byte* const* origins, std::byte* scratch) const;
  void RunTile(const Tile& tile, std::byte* const* origins, std::byte* scratch, Buffers out_buffers,
               Loaded* loaded) const;

  Nest nest_;
  MapKernel kernel_;
  MapRuns runs_;
  Input* inputs_;
  Place source_;  // without a kernel
  Place target_;
  int out_operand_;
  bool buffers_results_;
  bool streams_;
  bool transposes_;
  int64_t scratch_size_;
  Checked cost_ = 0;
  Tile first_tile_;
  size_t whole_run_;  // the length of the runs in a whole tile, and their number
  size_t whole_runs_;
  std::optional<Pipeline> writer_;
};

}  // namespace laneops
