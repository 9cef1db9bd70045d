// Sums and means.
#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "loops/reduce/fold.h"

namespace laneops {

// The arrays of results are planes.
struct SumKernels {
  struct OfType {
    FoldKernel sum;
    // Sums the elements times 2^-64, which cannot overflow. Null if no sum can.
    FoldKernel sum_scaled;
    // Running sums are kept as two words, so that their error does not grow with their length.
    Fold sums;
    // sum / divisor * factor. Returns whether every result is finite.
    bool (*divide)(const void* sums, size_t count, double divisor, double factor, void* results);
    // Replaces the results that are not finite with those of scaled sums.
    void (*divide_scaled)(const void* sums, size_t count, double divisor, double factor, void* results);
  };

  static const SumKernels& Get();
  static const OfType& Of(DType dtype) {
    if (kHalves.Has(dtype)) return dtype == kFloat16 ? Get().float16 : Get().bfloat16;
    return dtype == kFloat64 ? Get().float64 : Get().float32;
  }

  OfType float32;
  OfType float64;
  // The halves are read as they are stored, and summed in float32.
  OfType float16;
  OfType bfloat16;
  // These wrap at the width of their elements, and give int64.
  FoldKernel sum_int32;
  FoldKernel sum_int64;
  Fold integer_sums;
};

}  // namespace laneops
