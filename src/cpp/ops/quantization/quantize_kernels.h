#pragma once

#include "core/dtype.h"
#include "simd/map_kernel.h"

namespace laneops {

// The inputs are the values, then their scales and zero points in float32.
struct QuantizeKernels {
  static const QuantizeKernels& Get();

  // From float32 to one of quantize's output dtypes. A packed one has a byte for each code, as BoxWriter takes it.
  MapKernel (*quantize)(DType to);
  // To float32, from int8, uint8 or float32.
  MapKernel (*dequantize)(DType from);
};

}  // namespace laneops
