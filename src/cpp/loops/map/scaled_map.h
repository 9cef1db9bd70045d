// Elementwise operators with a scale and a zero point for each element: quantize and dequantize.
#pragma once

#include <optional>

#include "core/view.h"
#include "loops/steps.h"
#include "runtime/plan.h"

namespace laneops {

// Broadcast to the shape of `x`, and of any real dtype.
struct ScaleViews {
  View scales;
  std::optional<View> zero_points;
  float default_zero_point;  // stands in when there are none
};

// The operands are `x`, the scales, the zero points and `out`. Exactly one of the steps is scaled.
PlanPtr PlanScaledMap(const View& x, const ScaleViews& views, const Steps& steps, const View& out, int threads);

}  // namespace laneops
