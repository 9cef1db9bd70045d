#include "ops/quantization/blocks.h"

#include <algorithm>

#include "ops/quantization/quantize_kernels.h"

namespace laneops {

Box BlocksOf(const Box& box, const Dims& block) {
  Box blocks = box;
  for (int axis = 0; axis < block.size(); ++axis) {
    blocks.start[axis] = box.start[axis] / block[axis];
    blocks.extent[axis] = ((box.start[axis] + box.extent[axis] - 1) / block[axis]) + 1 - blocks.start[axis];
  }
  return blocks;
}

void ForEachStrip(const Box& box, const Dims& block, const Box& blocks, FunctionRef<void(const Strip&)> visit) {
  const auto block_at = [&](int axis, int64_t index) {
    return ((box.start[axis] + index) / block[axis]) - blocks.start[axis];
  };

  // A line is the last axes, as many as make one sequence of runs. It starts `phase` elements into its first.
  int64_t length = 1;
  int64_t run = 1;
  int64_t phase = 0;
  int64_t line_blocks = 1;
  int64_t first_block = 0;
  int outer = block.size() - 1;
  for (; outer >= 0; --outer) {
    if (line_blocks == 1) {
      run = block[outer] * length;
      phase = box.start[outer] % block[outer] * length;
    } else if (block[outer] != 1 || phase != 0 || length != run * line_blocks) {
      break;
    }
    first_block += block_at(outer, 0) * line_blocks;
    length *= box.extent[outer];
    line_blocks *= blocks.extent[outer];
  }

  const int64_t head = phase == 0 ? 0 : std::min(run - phase, length);
  const int64_t whole_runs = (length - head) / run;
  const int64_t parts[][2] = {{head, 1}, {run, whole_runs}, {(length - head) % run, 1}};
  const int64_t lines = box.count() / length;
  Strip strip = {};
  for (int64_t line = 0, depth = 1; line < lines; line += depth) {
    int64_t index = first_block;
    int64_t stride = line_blocks;
    int64_t rest = line;
    for (int axis = outer; axis >= 0; rest /= box.extent[axis], stride *= blocks.extent[axis--]) {
      index += block_at(axis, rest % box.extent[axis]) * stride;
    }
    if (run == 1 && outer >= 0) {
      const int64_t row = line % box.extent[outer];
      depth = std::min(box.extent[outer] - row, block[outer] - ((box.start[outer] + row) % block[outer]));
    }
    strip.first_block = static_cast<size_t>(index);
    for (const auto& [part_run, part_runs] : parts) {
      if (part_run == 0 || part_runs == 0) continue;
      strip.shape = {static_cast<size_t>(part_run), static_cast<size_t>(part_runs), static_cast<size_t>(depth)};
      visit(strip);
      strip.first_element += strip.shape.length * strip.shape.count * strip.shape.depth;
      strip.first_block += strip.shape.count;
    }
  }
}

void MapBlocks(const MapKernel& kernel, const Box& box, const Dims& block, const BlockParameters& parameters,
               const std::byte* in, std::byte* out) {
  const auto apply = QuantizeKernels::Get().apply;
  ForEachStrip(box, block, parameters.blocks, [&](const Strip& strip) {
    apply(kernel, in + (strip.first_element * kernel.in_sizes[0]), strip.shape,
          parameters.scales + (strip.first_block * sizeof(float)),
          parameters.zero_points + (strip.first_block * sizeof(float)), out + (strip.first_element * kernel.out_size));
  });
}

}  // namespace laneops
