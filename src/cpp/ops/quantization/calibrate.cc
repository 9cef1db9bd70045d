#include "ops/quantization/calibration_plan.h"
#include "ops/quantization/family.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kDTypeAttr, kAxis, kSymmetric };

// A symmetric calibration infers no zero points, and fills given ones with 0.
Planned PlanCalibrate(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const DType dtype = call.attr(kDTypeAttr).dtype(kInt8);
  if (!kCodeDTypes.Has(dtype)) check.Fail("dtype is {}; expected {}", {dtype, kCodeDTypes});
  const bool symmetric = call.attr(kSymmetric).flag(dtype != kUint8);
  if (!symmetric && dtype != kInt8 && dtype != kUint8) {
    check.Fail("symmetric is false with dtype {}; expected true, or else int8 or uint8", {dtype});
  }
  const int axis = call.attr(kAxis).present() ? check.Axis(call.attr(kAxis).integer(), x.rank()) : -1;

  const Dims shape = {check.ok() && axis >= 0 ? x.shape[axis] : 1};
  const Operand& scales = check.Output(shape, kFloat32);
  const Operand& zero_points = symmetric && call.spec(2) == nullptr ? check.Absent() : check.Output(shape, kInt32);
  return check.Finish(Cut::Leading(x.shape, axis == 0 ? 1 : 0), [&] {
    const CodeRange codes = symmetric ? CodeRange{LargestOf(dtype), 0} : CodeRange{255, dtype == kInt8 ? -128 : 0};
    CalibrationViews views = {.scales = scales.SpreadAlong(axis, x.shape), .zero_points = {}};
    if (zero_points.present) views.zero_points = zero_points.SpreadAlong(axis, x.shape);
    return PlanCalibration(x, views, codes, symmetric, check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("x", kFloats), Out("scales", DTypeSet{kFloat32}),
                                    Out("zeroPoints", DTypeSet{kInt32})};
constexpr AttrParam kAttrs[] = {attr::AnyDType("dtype"), attr::Integer("axis"), attr::Flag("symmetric")};

}  // namespace

constinit const OpDef kCalibrate = {"calibrate", kTensors, kAttrs, PlanCalibrate};

}  // namespace laneops
