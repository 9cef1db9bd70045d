// The arithmetic of quantize and dequantize, apart from the loop that it runs in.
#pragma once

#include "core/dtype.h"
#include "loops/steps.h"
#include "simd/map_kernel.h"

namespace laneops {

struct Formula {
  // x / scale + zeroPoint, rounded and saturated to `to`.
  static Formula Quantizing(DType to, DType from = kFloat32);
  // (q - zeroPoint) * scale, as float32.
  static Formula Dequantizing(DType from);
  // The values as they are, with no kernel: only for a CompressionPlan.
  static Formula Casting() { return {kFloat32, {}, Steps(kFloat32), 0}; }

  DType input;       // what the kernel reads its values as
  MapKernel kernel;  // of values, scales and zero points
  Steps finish;      // from its results on; a cast to the output's dtype follows
  float default_zero_point;
};

}  // namespace laneops
