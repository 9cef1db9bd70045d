// AscendQuant and AscendAntiQuant: quantize and dequantize with other arithmetic.
#include "ops/quantization/cann/cann_kernels.h"
#include "ops/quantization/cann/nibbles.h"
#include "ops/quantization/cann/operators.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kSqrtMode, kDstType, kRoundMode, kAxis };

// Checks that a parameter has one element, or else runs along `axis` of `x`, and gives it as a vector.
View CheckVector(Check& check, const Operand& parameter, const View& x, int axis) {
  if (!check.ok() || parameter.count() == 1) return View::Dense(parameter.dtype, {1});
  const int own_axis = parameter.rank() == 1 ? 0 : axis - x.rank() + parameter.rank();
  const int64_t length = x.rank() == 0 ? 1 : x.shape[axis];
  if (own_axis >= 0 && own_axis < parameter.rank() && parameter.shape[own_axis] == length &&
      parameter.count() == length) {
    return {parameter.dtype, {length}, {parameter.strides[own_axis]}};
  }
  check.Fail("{} has shape {}; expected one element, or {} along axis {} of {}",
             {parameter.name, parameter.shape, length, axis, x.shape});
  return {};
}

// A scale and an optional offset, for the whole tensor or along one axis.
class Parameters {
 public:
  explicit Parameters(Check& check) : scale(check.Input()), offset(check.Input()) {
    if (check.on_chip() && offset.present) check.DTypeIn(offset.name, offset.dtype, {scale.dtype});
  }

  Planned Finish(Check& check, const View& x, int axis, const View& y, FunctionRef<Formula()> formula) const {
    const View scales = CheckVector(check, scale, x, axis);
    const View offsets = CheckVector(check, offset, x, axis);
    return check.Finish(Cut(), [&] {
      const int along = scales.count() == 1 && offsets.count() == 1 ? -1 : axis;
      const Blocking slices = Blocking::Slices(x.shape, along);
      BlockScaling scaling = {scales.SpreadAlong(along, slices.counts), {}, slices.block};
      if (offset.present) scaling.zero_points = offsets.SpreadAlong(along, slices.counts);
      return PlanScaling(x, scaling, formula(), y, check.threads());
    });
  }

  const Operand& scale;
  const Operand& offset;
};

Planned PlanAscendQuant(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const Parameters parameters(check);
  const View y = CheckCodesOutput(check, call, 3, x);
  const Attr& given_axis = call.attr(kAxis);
  if (given_axis.present()) check.MinRank(x, 1);
  const int axis = given_axis.present() ? check.Axis(given_axis.integer(), x.rank()) : x.rank() - 1;
  if (check.on_chip()) {
    const int first_axis = x.rank() - (check.chip() == kDav2002 ? 1 : 2);
    if (axis < first_axis)
      check.Fail("axis is {}; expected {} or later on {}", {axis, first_axis, NameOf(check.chip())});
    if (x.dtype != kFloat32) check.DTypeIn(parameters.scale.name, parameters.scale.dtype, {x.dtype});
  }
  const auto rounding = static_cast<Rounding>(call.attr(kRoundMode).integer());
  if (rounding != Rounding::kNearest && KindOf(y.dtype) == Kind::kFloat) {
    check.Fail("roundMode is not \"round\"; expected that for {}", {y.dtype});
  }
  return parameters.Finish(check, x, axis, y, [&] {
    Formula formula = Formula::Quantizing(y.dtype);
    formula.kernel = CannKernels::Get().multiply(y.dtype, rounding, call.attr(kSqrtMode).flag());
    return formula;
  });
}

Planned PlanAscendAntiQuant(Check& check, const Call& call) {
  const View x = AsNibbles(check, check.Input());
  const Parameters parameters(check);
  const Operand& y = check.Output(x.shape, kFloat16);
  const Operand& longer = parameters.offset.count() > parameters.scale.count() ? parameters.offset : parameters.scale;
  const bool is_column = x.rank() > 1 && longer.count() > 1 && longer.shape.back() != x.shape.back();
  const bool may_be_column = !check.on_chip() || check.chip() == kDav3510;
  const bool twice = call.attr(kSqrtMode).flag();
  if (check.on_chip() && kFloat8s.Has(x.dtype)) {
    check.DTypeIn(parameters.scale.name, parameters.scale.dtype, {kFloat32});
    if (twice) check.Fail("sqrtMode is set; expected none for {} on {}", {x.dtype, NameOf(check.chip())});
  }
  return parameters.Finish(check, x, x.rank() - (is_column && may_be_column ? 2 : 1), y, [&] {
    const DType input = KindOf(x.dtype) == Kind::kFloat ? kFloat32 : kInt8;
    return Formula{input, CannKernels::Get().add_and_scale(input, twice), Steps(kFloat32), -0.0F};
  });
}

constexpr ChipDTypes kFloatInputs = ChipDTypes(kFloats, cann::kFloats).PlusBFloat16().On(kDav1001, {});
constexpr ChipDTypes kCodes = ChipDTypes(DTypeSet{kInt8} | kInt4Forms | kFloat8s, {kInt8})
                                  .Since(kDav2201, kInt4Forms)
                                  .Since(kDav3510, kFloat8s)
                                  .On(kDav1001, {});
constexpr ChipDTypes kWayBack = ChipDTypes(kFloats, {kFloat32}).PlusBFloat16();

constexpr TensorParam kQuantTensors[] = {In("x", kFloatInputs), In("scale", kFloatInputs),
                                         In("offset", kFloatInputs).Optional(), Out("y", kCodes)};
constexpr TensorParam kAntiQuantTensors[] = {In("x", kCodes), In("scale", kWayBack), In("offset", kWayBack).Optional(),
                                             Out("y", ChipDTypes(kFloats, {kFloat16}).PlusBFloat16())};
constexpr AttrParam kAttrs[] = {attr::Flag("sqrtMode"), attr::ResultDType("dstType"), attr::Integer("roundMode"),
                                attr::Integer("axis")};

}  // namespace

constinit const OpDef kAscendQuant = {"ascendQuant", kQuantTensors, kAttrs, PlanAscendQuant};
constinit const OpDef kAscendAntiQuant = {"ascendAntiQuant", kAntiQuantTensors, kAttrs, PlanAscendAntiQuant};

}  // namespace laneops
