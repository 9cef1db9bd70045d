// The scales, zero points and axis that quantize and dequantize share.
#pragma once

#include <cstdint>
#include <optional>

#include "loops/map/scaled_map.h"
#include "runtime/check.h"

namespace laneops {

class CheckedScaling {
 public:
  struct DTypes {
    DTypeSet scales;
    DTypeSet zero_points;
  };

  // Adds the scales and the zero points of `x` to `check` as its next two operands.
  CheckedScaling(Check& check, const Operand& x, const Arg& scales_arg, const Arg& zero_points_arg,
                 std::optional<int64_t> axis, DTypes allowed);

  // Only after the checks have passed.
  ScaleViews Views(float default_zero_point) const;

  const Operand& scales;
  const Operand& zero_points;

 private:
  const Operand& x_;
  int axis_ = -1;  // none, for one scale
};

}  // namespace laneops
