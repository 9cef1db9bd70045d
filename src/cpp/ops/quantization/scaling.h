// The scales, zero points and axis that quantize and dequantize share.
#pragma once

#include <algorithm>

#include "loops/map/scaled_map.h"
#include "runtime/check.h"

namespace laneops {

inline constexpr DTypeSet kCodeDTypes = cann::kSmallIntegers | kFloat8s;

class CheckedScaling {
 public:
  // Takes the scales and the zero points of `x` from `check`.
  CheckedScaling(Check& check, const Operand& x, const Attr& axis);

  Cut cut() const { return Cut::Elementwise(x_.shape).Align(1, std::max(axis_, 0)).Align(2, std::max(axis_, 0)); }
  // Only after the checks have passed.
  ScaleViews Views(float default_zero_point) const;

  const Operand& scales;
  const Operand& zero_points;

 private:
  const Operand& x_;
  int axis_ = -1;  // none, for one scale
};

}  // namespace laneops
