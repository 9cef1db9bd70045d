#pragma once

#include <optional>

#include "core/view.h"
#include "ops/quantization/calibration_kernels.h"
#include "runtime/plan.h"

namespace laneops {

// The outputs, seen with the shape of `x`: their strides are 0 along the reduced axes.
struct CalibrationViews {
  View scales;
  std::optional<View> zero_points;
};

// The operands are `x`, the scales and the zero points. The range of each slice is spread over `codes`: from zero to
// its largest magnitude if symmetric, and otherwise from its least value to its greatest, zero included.
PlanPtr PlanCalibration(const View& x, const CalibrationViews& views, CodeRange codes, bool symmetric, int threads);

}  // namespace laneops
