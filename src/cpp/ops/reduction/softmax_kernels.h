#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "simd/map_kernel.h"

namespace laneops {

struct SoftmaxKernels {
  struct OfType {
    MapKernel exp_of_non_positive;
    // Of a plane, in place.
    void (*reciprocal)(void* values, size_t count);
  };

  static const SoftmaxKernels& Get();
  static const OfType& Of(DType dtype) { return dtype == kFloat64 ? Get().float64 : Get().float32; }

  OfType float32;
  OfType float64;
};

}  // namespace laneops
