#include "simd/map_kernel.h"

#include <algorithm>
#include <cstring>

namespace laneops {
namespace {

Scaling Skip(const Scaling& scaling, size_t elements) {
  if (scaling.scales == nullptr || scaling.run != 1) return scaling;
  return {scaling.scales + elements, scaling.zero_points + elements};
}

// Clearing whole blocks keeps slow subnormal garbage out of the unused lanes.
const void* Padded(const void* data, size_t bytes, size_t block_bytes, void* buffer) {
  std::memset(buffer, 0, block_bytes);
  return std::memcpy(buffer, data, bytes);
}

void RunPadded(const MapKernel& kernel, const std::byte* in, std::byte* out, size_t count, Scaling scaling) {
  const size_t block = size_t{1} << kernel.log2_block;
  float scales[MapKernel::kMaxBlockBytes / sizeof(float)];
  float zero_points[MapKernel::kMaxBlockBytes / sizeof(float)];
  if (kernel.is_scaled && scaling.run == 1) {
    Padded(scaling.scales, count * sizeof(float), block * sizeof(float), scales);
    Padded(scaling.zero_points, count * sizeof(float), block * sizeof(float), zero_points);
    scaling = {scales, zero_points};
  }
  alignas(64) std::byte source[MapKernel::kMaxBlockBytes];
  alignas(64) std::byte result[MapKernel::kMaxBlockBytes];
  kernel.run_blocks(Padded(in, count * kernel.in_size, block * kernel.in_size, source), result, 1, scaling);
  std::memcpy(out, result, count * kernel.out_size);
}

void RunWithTail(const MapKernel& kernel, const std::byte* in, std::byte* out, size_t count, const Scaling& scaling) {
  const size_t blocks = count >> kernel.log2_block;
  const size_t done = blocks << kernel.log2_block;
  if (blocks > 0) kernel.run_blocks(in, out, blocks, scaling);
  if (done == count) return;
  if (blocks == 0 || in == out) {
    return RunPadded(kernel, in + (done * kernel.in_size), out + (done * kernel.out_size), count - done,
                     Skip(scaling, done));
  }
  const size_t last = count - (size_t{1} << kernel.log2_block);
  kernel.run_blocks(in + (last * kernel.in_size), out + (last * kernel.out_size), 1, Skip(scaling, last));
}

}  // namespace

void MapKernel::operator()(const std::byte* in, std::byte* out, size_t count, const Scaling& scaling) const {
  if (!is_scaled || scaling.run == 1) return RunWithTail(*this, in, out, count, scaling);
  // A run's last block may spill into the runs after it, which then overwrite that.
  const size_t run = scaling.run;
  const size_t blocks = ((run - 1) >> log2_block) + 1;
  const size_t reach = blocks << log2_block;
  size_t index = in == out || count < reach ? 0 : ((count - reach) / run) + 1;
  if (index > 0) run_blocks(in, out, blocks, {scaling.scales, scaling.zero_points, run, index});
  for (size_t done = index * run; done < count; done += run, ++index) {
    RunWithTail(*this, in + (done * in_size), out + (done * out_size), std::min(run, count - done),
                {scaling.scales + index, scaling.zero_points + index, run});
  }
}

}  // namespace laneops
