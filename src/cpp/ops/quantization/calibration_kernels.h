// The extremes of a tensor's slices, and the scales that follow from them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/reduce/fold.h"

namespace laneops {

// Which magnitudes a peak is taken over. Infinities and NaNs never count.
enum class Side : uint8_t { kBoth, kPositive, kNegative };

// The range of codes that a calibration spreads values over.
struct CodeRange {
  double steps;
  int32_t lowest;
};

struct CalibrationKernels {
  static const CalibrationKernels& Get();

  // The arrays of results are planes. Peaks are opaque to the caller; zero bits stand for a peak of nothing.
  struct OfType {
    void (*peak)(const void* in, const FoldBlock& block, Side side, void* peaks);
    Fold peaks;  // above zero, and below
    // `zero_points` may be null.
    void (*calibrate)(const void* above, const void* below, size_t count, CodeRange codes, float* scales,
                      int32_t* zero_points);
  };

  OfType float32;
  OfType float64;
};

}  // namespace laneops
