#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "ops/quantization/scale_kernels.h"
#include "simd/map_kernel.h"

namespace laneops {

// The inputs are the values, then their scales and zero points in float32.
struct QuantizeKernels {
  static const QuantizeKernels& Get();

  // From float32 to one of quantize's output dtypes. A packed one has a byte for each code, as BoxWriter takes it.
  MapKernel (*quantize)(DType to);
  // The same from float16. It is missing where converting first is as good.
  MapKernel (*quantize_float16)(DType to);
  // To float32, from int8, uint8 or float32.
  MapKernel (*dequantize)(DType from);
  // Runs such a kernel with a scale and a zero point for each run.
  void (*apply)(const MapKernel& kernel, const std::byte* in, const Runs& runs, const std::byte* scales,
                const std::byte* zero_points, std::byte* out);
};

}  // namespace laneops
