// Where CANN's arithmetic differs from that of quantize, dequantize and compress.
#pragma once

#include "core/dtype.h"
#include "ops/quantization/cann/operators.h"
#include "ops/quantization/scale_kernels.h"
#include "simd/map_kernel.h"

namespace laneops {

struct CannKernels {
  static const CannKernels& Get();

  // These three take and give what QuantizeKernels do. A scale may be applied `twice`.
  // x * scale + offset. Floats round only to nearest.
  MapKernel (*multiply)(DType to, Rounding rounding, bool twice);
  // (q + offset) * scale, from int8 or float32.
  MapKernel (*add_and_scale)(DType from, bool twice);
  // x / scale to a 4-bit float, with kFloor or kTiesAway.
  MapKernel (*divide_to_float4)(DType to, Rounding rounding);

  // Float32 values times as many factors, into an array that may be the first.
  void (*smooth)(const float* values, const float* factors, size_t count, float* products);
  // The largest float32 value and the negated smallest, into measures that start below any.
  ScaleKernels::Measure range;
  // Float32 scales and offsets to uint64.
  MapKernel pack_parameters;
};

}  // namespace laneops
