// Between packed codes and whole elements. To these kernels, an element is a packed byte.
#pragma once

#include "core/dtype.h"
#include "simd/map_kernel.h"

namespace laneops {

struct PackingKernels {
  static const PackingKernels& Get();

  // To the same values in int8, uint8 or, from a 4-bit float, bfloat16.
  MapKernel (*unpack)(DType from);
  // From what quantize and cast make for `to`. A 4-bit integer comes from 8 bits, and saturates unless it `wraps`.
  MapKernel (*pack)(DType to, bool wraps);
};

}  // namespace laneops
