// Calibrate and compress: the two operators that choose scales.
#include <limits>

#include "ops/quantization/calibration_plan.h"
#include "ops/quantization/compression_plan.h"
#include "ops/quantization/family.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kDTypeAttr, kBlockSize, kSymmetric, kAxis, kScaleDType = kAxis };

bool CheckSymmetry(Check& check, const Attr& attr, DType codes) {
  constexpr DTypeSet kAsymmetricDTypes = {kInt4, kUint4, kInt8, kUint8};
  const bool symmetric = attr.flag(IsSigned(codes));
  if (!symmetric && !kAsymmetricDTypes.Has(codes)) {
    check.Fail("symmetric is false with dtype {}; expected true, or else {}", {codes, kAsymmetricDTypes});
  }
  return symmetric;
}

Planned PlanCalibrate(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const DType codes = call.attr(kDTypeAttr).dtype(kInt8);
  if (!kCodeDTypes.Has(codes)) check.Fail("dtype is {}; expected {}", {codes, kCodeDTypes});
  const bool symmetric = CheckSymmetry(check, call.attr(kSymmetric), codes);
  const Attr& axis_attr = call.attr(kAxis);
  const bool has_blocks = call.attr(kBlockSize).present();
  const int axis = axis_attr.present() ? check.Axis(axis_attr.integer(), x.rank()) : -1;
  const Blocking blocking = has_blocks ? Blocking::Checked(check, x, call.attr(kBlockSize).integers(), axis_attr)
                                       : Blocking::Slices(x.shape, axis);

  const Dims shape = has_blocks ? blocking.counts : Dims{axis >= 0 ? blocking.counts[axis] : 1};
  const Operand& scales = check.Output(shape, kFloat32);
  // Zero points that are given but not needed are filled with 0.
  const Operand& zero_points = symmetric && call.spec(2) == nullptr ? check.Absent() : check.Output(shape, kInt32);
  return check.Finish(has_blocks ? blocking.cut() : Cut::Leading(x.shape, axis == 0 ? 1 : 0), [&] {
    const ScaleRule rule = ScaleRule::Calibrating({x.dtype, codes, kFloat32}, symmetric);
    // A mean is no extreme, unless there is nothing to take it of.
    if (has_blocks || (codes == kBit && !x.empty())) {
      const CompressionPlan::Job job = {WithRow(x), {},   blocking.With(scales, zero_points),
                                        1,          rule, Formula::Casting()};
      return MakePlan<CompressionPlan>(job, check.threads());
    }
    CalibrationViews views = {.scales = scales.SpreadAlong(axis, x.shape), .zero_points = {}};
    if (zero_points.present) views.zero_points = zero_points.SpreadAlong(axis, x.shape);
    return PlanCalibration(x, views, rule, check.threads());
  });
}

DType DefaultScalesOf(DType codes) {
  if (BitsOf(codes) != 4) return kFloat32;
  return KindOf(codes) == Kind::kFloat ? kFloat8E8M0 : kBFloat16;
}

Planned PlanCompress(Check& check, const Call& call) {
  constexpr DTypeSet kNarrowScales = kScaleDTypes - DTypeSet{kFloat64};
  constexpr int64_t kNibbleBlock = 32;
  const Operand& x = check.Input();
  const Operand& codes = check.Output(x.shape, kInt8);
  const bool symmetric = CheckSymmetry(check, call.attr(kSymmetric), codes.dtype);
  const int64_t default_block[] = {BitsOf(codes.dtype) == 4 ? kNibbleBlock : std::numeric_limits<int64_t>::max()};
  const Attr& block_size = call.attr(kBlockSize);
  const Blocking blocking = Blocking::Checked(check, x, block_size.present() ? block_size.integers() : default_block);

  const Attr& asked = call.attr(kScaleDType);
  if (!kNarrowScales.Has(asked.dtype())) check.Fail("scaleDType is {}; expected {}", {asked.dtype(), kNarrowScales});
  const Operand& scales = check.Output(blocking.counts, asked.dtype(DefaultScalesOf(codes.dtype)),
                                       asked.present() ? DTypeSet{asked.dtype()} : kNarrowScales);
  const DType unpacked = UnpackedOf(codes.dtype);
  const Operand& zero_points =
      symmetric && codes.dtype != kUint4 && call.spec(3) == nullptr
          ? check.Absent()
          : check.Output(blocking.counts, IsPacked(codes.dtype) ? unpacked : kInt32, {kInt32, unpacked});
  return check.Finish(blocking.cut(), [&] {
    const ScaleRule rule = ScaleRule::Compressing({x.dtype, codes.dtype, scales.dtype}, symmetric);
    const Formula formula = codes.dtype == kBit ? Formula::Casting() : Formula::Quantizing(codes.dtype);
    const CompressionPlan::Job job = {x, codes, blocking.With(scales, zero_points), 2, rule, formula};
    return MakePlan<CompressionPlan>(job, check.threads());
  });
}

constexpr TensorParam kCalibrateTensors[] = {In("x", kFloats), Out("scales", DTypeSet{kFloat32}),
                                             Out("zeroPoints", DTypeSet{kInt32})};
constexpr AttrParam kCalibrateAttrs[] = {attr::AnyDType("dtype"), attr::Integers("blockSize"), attr::Flag("symmetric"),
                                         attr::Integer("axis")};

constexpr TensorParam kCompressTensors[] = {In("x", kFloats), Out("codes", kCodeDTypes - DTypeSet{kInt32}),
                                            Out("scales", kScaleDTypes), Out("zeroPoints", cann::kSmallIntegers)};
constexpr AttrParam kCompressAttrs[] = {attr::ResultDType(), attr::Integers("blockSize"), attr::Flag("symmetric"),
                                        attr::AnyDType("scaleDType")};

}  // namespace

constinit const OpDef kCalibrate = {"calibrate", kCalibrateTensors, kCalibrateAttrs, PlanCalibrate};
constinit const OpDef kCompress = {"compress", kCompressTensors, kCompressAttrs, PlanCompress};

}  // namespace laneops
