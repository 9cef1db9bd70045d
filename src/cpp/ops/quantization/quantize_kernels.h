#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "simd/map_kernel.h"

namespace laneops {

// The inputs of these kernels. The last two are float32.
enum ScaledInput : uint8_t { kValues, kScales, kZeroPoints };

// A block of four wide vectors is longer than the usual runs. Given this in place of a count of blocks, a kernel takes
// runs of one or two vectors that follow each other, each with its own parameters and together filling whole blocks.
inline constexpr size_t kSharedBlocks = 0;
inline constexpr size_t kLongestUnsharedBlock = 16;

constexpr bool CanShareBlocks(const MapKernel& kernel, size_t run) {
  return kernel.block() > kLongestUnsharedBlock && (2 * run == kernel.block() || 4 * run == kernel.block());
}

struct QuantizeKernels {
  static const QuantizeKernels& Get();

  // From float32 to one of quantize's output dtypes. A packed one has a byte for each code, as BoxWriter takes it.
  MapKernel (*quantize)(DType to);
  // The same from float16 or bfloat16. It is missing where converting first is as good.
  MapKernel (*quantize_halves)(DType from, DType to);
  // To float32, from int8, uint8 or float32.
  MapKernel (*dequantize)(DType from);
};

}  // namespace laneops
