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

  // For the floats of one size, with `fraction` bits below their exponent. The arrays of results are planes. Peaks are
  // opaque to the caller; zero bits stand for a peak of nothing.
  struct OfSize {
    void (*peak)(const void* in, const FoldBlock& block, Side side, int fraction, void* peaks);
    Fold peaks;  // above zero, and below
    // Turns whole vectors of peaks into the floats that they stand for.
    void (*reveal)(void* peaks, size_t count, int fraction);
  };

  OfSize sizes[3];  // 2, 4 and 8 bytes
};

}  // namespace laneops
