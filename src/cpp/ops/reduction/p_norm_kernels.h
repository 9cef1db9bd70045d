#pragma once

#include <cstddef>

#include "core/dtype.h"

namespace laneops {

// All work in place, on arrays that are padded like planes.
struct PNormKernels {
  struct OfType {
    // Replaces zeros, infinities and NaNs with 1.
    void (*make_divisors)(void* values, size_t count);
    // |x|^p; for p = 0, whether x is not zero.
    void (*raise)(void* values, size_t count, double p);
  };

  static const PNormKernels& Get();
  static const OfType& Of(DType dtype) { return dtype == kFloat64 ? Get().float64 : Get().float32; }

  OfType float32;
  OfType float64;
};

}  // namespace laneops
