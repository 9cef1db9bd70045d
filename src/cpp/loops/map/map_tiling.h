// Chooses the tiles of an elementwise loop.
#pragma once

#include <cstdint>
#include <span>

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

struct TileOptions {
  bool is_serial = false;  // whether one thread does all the work
  bool may_stage = true;   // whether a plain copy may use a buffer
};

// A pipeline that is yet to be made: from an input to the kernel, from the kernel to the output, or without a kernel
// from the input to the output.
struct PipelineSketch {
  // Whether its elements pass through a buffer.
  bool IsBuffered(const Nest& nest) const;

  Pipeline::Ends ends;
  const Steps* steps;
};

struct MapTiling {
  // The bytes in each buffer of a pipeline: the same for all tensors that are larger than one tile.
  int64_t BufferSize(const Nest& nest, const PipelineSketch& pipeline) const;

  int64_t tile_bytes;
  bool transposes = false;
};

// Cuts `nest`, which follows the memory of the output, into numbered tiles. The last pipeline writes the output, and
// is told whether to stage or stream.
MapTiling TileMap(Nest& nest, std::span<PipelineSketch> pipelines, const TileOptions& options);

}  // namespace laneops
