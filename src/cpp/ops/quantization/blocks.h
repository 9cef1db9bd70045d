// Which scale serves which element, when each serves a block of them.
#pragma once

#include <cstddef>
#include <optional>

#include "core/function_ref.h"
#include "core/view.h"
#include "loops/boxes.h"
#include "ops/quantization/scale_kernels.h"
#include "simd/map_kernel.h"

namespace laneops {

// The scales and zero points of a tensor of rank 1 or more. Both have an element for each block.
struct BlockScaling {
  View scales;
  std::optional<View> zero_points;
  Dims block;  // from 1 to the tensor's length, along each axis
};

// The blocks that a box reaches into.
Box BlocksOf(const Box& box, const Dims& block);

// Consecutive runs of a dense box, which lie in consecutive blocks.
struct Strip {
  size_t first_element;
  size_t first_block;
  Runs shape;
};

// Covers `box` with as few strips as it can. Blocks are numbered within `blocks`, which includes those of `box`.
void ForEachStrip(const Box& box, const Dims& block, const Box& blocks, FunctionRef<void(const Strip&)> visit);

// The dense float32 parameters of some blocks.
struct BlockParameters {
  const Box& blocks;
  const std::byte* scales;
  const std::byte* zero_points;
};

// Runs a kernel of values, scales and zero points over a dense box.
void MapBlocks(const MapKernel& kernel, const Box& box, const Dims& block, const BlockParameters& parameters,
               const std::byte* in, std::byte* out);

}  // namespace laneops
