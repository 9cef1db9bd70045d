// The extremes of a tensor's slices.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/reduce/fold.h"

namespace laneops {

// Which magnitudes a peak is taken over. Infinities and NaNs never count.
enum class Side : uint8_t { kBoth, kPositive, kNegative };

struct CalibrationKernels {
  static const CalibrationKernels& Get();

  // The arrays of results are planes. Peaks are opaque to the caller; zero bits stand for a peak of nothing.
  struct OfType {
    void (*peak)(const void* in, const FoldBlock& block, Side side, void* peaks);
    Fold peaks;  // above zero, and below
    // Fills whole vectors with the magnitudes that peaks stand for.
    void (*extremes)(const void* peaks, size_t count, double* extremes);
  };

  OfType float32;
  OfType float64;
};

}  // namespace laneops
