// Sums and means.
#pragma once

#include <cstddef>

#include "loops/reduce/fold.h"

namespace laneops {

struct SumKernels {
  static const SumKernels& Get();

  // The arrays of results are planes.
  struct OfType {
    void (*sum)(const void* in, const FoldBlock& block, void* sums);
    // Sums the elements times 2^-64, which cannot overflow.
    void (*sum_scaled)(const void* in, const FoldBlock& block, void* sums);
    // Running sums are kept as two words, so that their error does not grow with their length.
    Fold sums;
    // Returns whether every mean is finite.
    bool (*divide)(const void* sums, size_t count, double length, void* means);
    // Replaces the means that are not finite with those of scaled sums.
    void (*divide_scaled)(const void* sums, size_t count, double length, void* means);
  };

  OfType float32;
  OfType float64;
};

}  // namespace laneops
