#include "ops/ops.h"
#include "ops/quantization/calibration_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

constexpr double LargestOf(DType dtype) {
  switch (dtype) {
    case kInt8:
      return 127;
    case kUint8:
      return 255;
    case kFloat8E4M3:
      return 448;
    case kFloat8E5M2:
      return 57344;
    case kHiFloat8:
      return 32768;
    default:
      return 2147483647;
  }
}

}  // namespace

Planned PlanCalibrate(const Context& context, const Arg& x_arg, const CalibrateOptions& options, const Arg& scales_arg,
                      const Arg& zero_points_arg) {
  const Profile& profile = GenericProfile();
  Check check(context, "calibrate");
  const Operand& x = check.Input(x_arg, profile.quantize_input);
  const DType dtype = options.dtype;
  if (!profile.quantize_output.Has(dtype)) check.Fail("dtype is {}; expected {}", {dtype, profile.quantize_output});
  const bool symmetric = options.symmetric.value_or(dtype != kUint8);
  if (!symmetric && dtype != kInt8 && dtype != kUint8) {
    check.Fail("symmetric is false with dtype {}; expected true, or else int8 or uint8", {dtype});
  }
  const int axis = options.axis ? check.Axis(*options.axis, x.rank()) : -1;

  const Dims shape = {check.ok() && axis >= 0 ? x.shape[axis] : 1};
  const Operand& scales = check.Output(scales_arg, shape, kFloat32, {kFloat32});
  const Operand& zero_points = symmetric && zero_points_arg.spec == nullptr
                                   ? check.Absent()
                                   : check.Output(zero_points_arg, shape, kInt32, {kInt32});
  return check.Finish([&] {
    const CodeRange codes = symmetric ? CodeRange{LargestOf(dtype), 0} : CodeRange{255, dtype == kInt8 ? -128 : 0};
    CalibrationViews views = {.scales = scales.SpreadAlong(axis, x.shape), .zero_points = {}};
    if (zero_points.present) views.zero_points = zero_points.SpreadAlong(axis, x.shape);
    return PlanCalibration(x, views, codes, symmetric, context.threads);
  });
}

}  // namespace laneops
