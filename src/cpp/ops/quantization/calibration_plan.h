#pragma once

#include <optional>

#include "core/view.h"
#include "ops/quantization/scale_rule.h"
#include "runtime/plan.h"

namespace laneops {

// The outputs, seen with the shape of `x`: their strides are 0 along the reduced axes.
struct CalibrationViews {
  View scales;
  std::optional<View> zero_points;
};

// The operands are `x`, the scales and the zero points. The rule is one of extremes, with float32 scales.
PlanPtr PlanCalibration(const View& x, const CalibrationViews& views, const ScaleRule& rule, int threads);

}  // namespace laneops
