#include "ops/quantization/scaling.h"

namespace laneops {

CheckedScaling::CheckedScaling(Check& check, const Operand& x, const Attr& axis)
    : scales(check.Input()), zero_points(check.Input()), x_(x) {
  if (scales.rank() != 1) check.Fail("{} has shape {}; expected rank 1", {scales.name, scales.shape});
  if (zero_points.present && zero_points.shape != scales.shape) {
    check.Fail("{} has shape {}; expected {}, that of {}",
               {zero_points.name, zero_points.shape, scales.shape, scales.name});
  }
  if (!check.ok() || scales.count() == 1) return;

  if (!axis.present())
    check.Fail("axis is missing; expected one, since {} has length {}", {scales.name, scales.count()});
  axis_ = check.Axis(axis.integer(), x.rank());
  if (check.ok() && scales.count() != x.shape[axis_]) {
    check.Fail("{} has length {}; expected 1 or {}, the length of axis {} of {}",
               {scales.name, scales.count(), x.shape[axis_], axis_, x.name});
  }
}

ScaleViews CheckedScaling::Views(float default_zero_point) const {
  return {.scales = scales.SpreadAlong(axis_, x_.shape),
          .zero_points = zero_points.present ? std::optional(zero_points.SpreadAlong(axis_, x_.shape)) : std::nullopt,
          .default_zero_point = default_zero_point};
}

}  // namespace laneops
