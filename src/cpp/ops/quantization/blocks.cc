#include "ops/quantization/blocks.h"

#include <algorithm>

#include "core/arithmetic.h"
#include "ops/quantization/quantize_kernels.h"

namespace laneops {
namespace {

void Skip(const MapKernel& kernel, MapArgs& args, size_t elements, size_t blocks) {
  args.out += elements * kernel.out_size;
  args.in[kValues] += elements * kernel.in_sizes[kValues];
  args.in[kScales] += blocks * sizeof(float);
  args.in[kZeroPoints] += blocks * sizeof(float);
}

// Does `count` runs of args.run. The results may spill over `spare` more, which exist and are done later.
void MapLine(const MapKernel& kernel, MapArgs args, size_t count, size_t spare) {
  const size_t per_block = kernel.block() / args.run;
  if (CanShareBlocks(kernel, args.run)) {
    args.runs = (count + std::min(spare, per_block - 1)) / per_block * per_block;
    kernel.run_blocks(args, kSharedBlocks);
    if (args.runs >= count) return;
    Skip(kernel, args, args.runs * args.run, args.runs);
    count -= args.runs;
  }
  args.runs = count;
  kernel(args);
}

// `args` has the addresses.
void MapRuns(const MapKernel& kernel, const Runs& runs, MapArgs args) {
  const size_t line_length = runs.line_length();
  if (runs.length == 1) {
    args.run = line_length;
    args.runs = runs.lines;
    args.run_strides[kValues] = line_length * kernel.in_sizes[kValues];
    args.run_strides[kScales] = args.run_strides[kZeroPoints] = runs.line_step * sizeof(float);
    return kernel(args);
  }
  args.run = runs.length;
  args.constants = (1 << kScales) | (1 << kZeroPoints);
  args.run_strides[kValues] = runs.length * kernel.in_sizes[kValues];
  args.run_strides[kScales] = args.run_strides[kZeroPoints] = sizeof(float);
  // A short run is done in full, into the next line.
  for (size_t line = 1; line < runs.lines; ++line) {
    MapLine(kernel, args, runs.count, std::max<size_t>(runs.line_step, 2) - 2);
    Skip(kernel, args, line_length, runs.line_step);
  }
  const size_t whole = line_length / runs.length;
  MapLine(kernel, args, whole, 0);
  if (whole == runs.count) return;
  Skip(kernel, args, whole * runs.length, whole);
  args.run = runs.last_length;
  args.runs = 1;
  kernel(args);
}

}  // namespace

LANEOPS_ONE_COPY Box BlocksOf(const Box& box, const Dims& block) {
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
  const int64_t runs = CeilDiv(length - head, run);
  const int64_t last_run = length - head - ((runs - 1) * run);
  const bool shares_blocks = outer >= 0 && block[outer] > 1;
  const bool joins_lines = outer >= 0 && head == 0 && (shares_blocks || runs == line_blocks);
  for (int64_t line = 0, lines = 1; line * length < box.count(); line += lines) {
    int64_t index = first_block;
    int64_t stride = line_blocks;
    int64_t rest = line;
    for (int axis = outer; axis >= 0; rest /= box.extent[axis], stride *= blocks.extent[axis--]) {
      index += block_at(axis, rest % box.extent[axis]) * stride;
    }
    if (joins_lines) {
      const int64_t row = line % box.extent[outer];
      lines = box.extent[outer] - row;
      if (shares_blocks) lines = std::min(lines, block[outer] - ((box.start[outer] + row) % block[outer]));
    }
    // Everything here is within a box.
    const auto size = [](int64_t value) { return static_cast<size_t>(value); };
    if (head != 0) visit({size(line * length), size(index++), {size(head), size(head), 1, 1, 1}});
    if (runs == 0) continue;
    visit(
        {size((line * length) + head),
         size(index),
         {size(runs == 1 ? last_run : run), size(last_run), size(runs), size(lines), shares_blocks ? 0 : size(runs)}});
  }
}

void MapBlocks(const MapKernel& kernel, const Box& box, const Dims& block, const BlockParameters& parameters,
               const std::byte* in, std::byte* out) {
  ForEachStrip(box, block, parameters.blocks, [&](const Strip& strip) {
    const size_t offset = strip.first_block * sizeof(float);
    MapRuns(kernel, strip.shape,
            {.out = out + (strip.first_element * kernel.out_size),
             .in = {in + (strip.first_element * kernel.in_sizes[kValues]), parameters.scales + offset,
                    parameters.zero_points + offset}});
  });
}

}  // namespace laneops
