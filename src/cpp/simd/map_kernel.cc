#include "simd/map_kernel.h"

#include <algorithm>
#include <cstring>

namespace laneops {
namespace {

bool IsInPlace(const MapKernel& kernel, const MapArgs& args) {
  return std::find(args.in, args.in + kernel.input_count, args.out) != args.in + kernel.input_count;
}

void SkipElements(const MapKernel& kernel, MapArgs& args, ptrdiff_t count) {
  for (int i = 0; i < kernel.input_count; ++i) args.in[i] += args.is_constant(i) ? 0 : count * kernel.in_sizes[i];
}

void SkipRuns(const MapKernel& kernel, MapArgs& args, size_t runs) {
  for (int i = 0; i < kernel.input_count; ++i) args.in[i] += runs * args.run_strides[i];
  args.out += runs * args.run * kernel.out_size;
}

// One run that is shorter than a block. Clearing whole blocks keeps slow subnormal garbage out of the unused lanes.
void RunPadded(const MapKernel& kernel, const MapArgs& args) {
  alignas(64) std::byte sources[kMaxMapInputs][MapKernel::kMaxBlockBytes];
  alignas(64) std::byte result[MapKernel::kMaxBlockBytes];
  MapArgs padded;
  padded.out = result;
  padded.run = kernel.block();
  padded.runs = 1;
  padded.constants = args.constants;
  padded.variant = args.variant;
  for (int i = 0; i < kernel.input_count; ++i) {
    padded.in[i] = args.is_constant(i) ? args.in[i] : sources[i];
    padded.run_strides[i] = 0;
    if (args.is_constant(i)) continue;
    std::memset(sources[i], 0, padded.run * kernel.in_sizes[i]);
    std::memcpy(sources[i], args.in[i], args.run * kernel.in_sizes[i]);
  }
  kernel.run_blocks(padded, 1);
  std::memcpy(args.out, result, args.run * kernel.out_size);
}

// Runs of at least a block, whose last block overlaps the one before it. In place there is only one run, and that
// block is set aside until the others have read their inputs.
void RunOverlapping(const MapKernel& kernel, MapArgs& args, bool in_place) {
  alignas(64) std::byte aside[MapKernel::kMaxBlockBytes];
  const size_t last = args.run - kernel.block();
  std::byte* const out = args.out;
  std::byte* const last_out = out + (last * kernel.out_size);
  SkipElements(kernel, args, static_cast<ptrdiff_t>(last));
  args.out = in_place ? aside : last_out;
  kernel.run_blocks(args, 1);
  SkipElements(kernel, args, -static_cast<ptrdiff_t>(last));
  args.out = out;
  kernel.run_blocks(args, args.run >> kernel.log2_block);
  if (in_place) std::memcpy(last_out, aside, kernel.block() * kernel.out_size);
}

// A run's last block may spill into the runs after it, which then overwrite that. In place, the results wait in a
// buffer meanwhile. Does as many runs as can spill, and leaves the others in `args`.
void RunSpilling(const MapKernel& kernel, MapArgs& args, bool in_place) {
  alignas(64) std::byte aside[4 * MapKernel::kMaxBlockBytes];
  const size_t blocks = (args.run >> kernel.log2_block) + 1;
  const size_t reach = blocks << kernel.log2_block;
  const auto runs_within = [&](size_t count) { return count < reach ? 0 : ((count - reach) / args.run) + 1; };
  size_t spilling = runs_within(args.runs * args.run);
  const size_t at_once = in_place ? runs_within(sizeof(aside) / kernel.out_size) : spilling;
  if (at_once == 0) return;
  const size_t others = args.runs - spilling;
  for (; spilling != 0; spilling -= args.runs) {
    std::byte* const out = args.out;
    args.runs = std::min(at_once, spilling);
    if (in_place) args.out = aside;
    kernel.run_blocks(args, blocks);
    if (in_place) std::memcpy(out, aside, args.runs * args.run * kernel.out_size);
    args.out = out;
    SkipRuns(kernel, args, args.runs);
  }
  args.runs = others;
}

// Nothing follows a run that serves them all.
bool CanSpill(const MapKernel& kernel, const MapArgs& args) {
  for (int i = 0; i < kernel.input_count; ++i) {
    if (!args.is_constant(i) && args.run_strides[i] == 0) return false;
  }
  return true;
}

void RunWithTails(const MapKernel& kernel, MapArgs& args) {
  const bool in_place = IsInPlace(kernel, args);
  const bool is_short = args.run < kernel.block();
  if (args.runs > 1 && CanSpill(kernel, args)) RunSpilling(kernel, args, in_place);
  if (!is_short && !in_place) return RunOverlapping(kernel, args, false);
  size_t left = args.runs;
  for (args.runs = 1;; SkipRuns(kernel, args, 1)) {
    is_short ? RunPadded(kernel, args) : RunOverlapping(kernel, args, true);
    if (--left == 0) return;
  }
}

}  // namespace

void MapKernel::operator()(MapArgs& args) const {
  args.variant = variant;
  if ((args.run & (block() - 1)) != 0) return RunWithTails(*this, args);
  if (args.run != 0) run_blocks(args, args.run >> log2_block);
}

void MapKernel::operator()(const std::byte* in, std::byte* out, size_t count) const {
  MapArgs args;
  args.out = out;
  args.run = count;
  args.runs = 1;
  args.constants = 0;
  args.in[0] = in;
  args.run_strides[0] = 0;
  (*this)(args);
}

}  // namespace laneops
