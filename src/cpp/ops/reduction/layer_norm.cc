// layerNorm and rmsNorm, and CANN's forms of them, which name their axes by a shape and also give their statistics.
#include <algorithm>

#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/standardization.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kEpsilon, kAxis, kNormalizedShape = kAxis, kImplMode };

LANEOPS_ONE_COPY Dims RowShape(const Operand& x, int first_axis) {
  Dims shape;
  for (int axis = first_axis; axis < x.rank(); ++axis) shape.push_back(x.shape[axis]);
  return shape;
}

Planned PlanLayerOrRmsNorm(Check& check, const Call& call) {
  const bool centers = &call.op == &kLayerNorm;
  const Operand& x = check.Input();
  const ReducedAxes axes = ReducedAxes::From(check, x, call.attr(kAxis).integer(-1));
  const auto parameter = [&] {
    const Operand& operand = check.Input();
    check.Broadcasts(operand, "the normalized axes of x", RowShape(x, axes.leading()));
    return &operand;
  };
  return FinishStandardization(check, axes,
                               {.centers = centers,
                                .epsilon = call.attr(kEpsilon).number(centers ? 1e-5 : 1e-6),
                                .weight = parameter(),
                                .bias = centers ? parameter() : nullptr,
                                .out = &check.Output(x.shape, FloatingResultOf(x.dtype))});
}

// The axes at the end of `x` that `shape` stands for.
ReducedAxes AxesOfShape(Check& check, const Operand& x, const char* name, const Dims& shape, Code code) {
  const int first = x.rank() - shape.size();
  if (shape.empty() || first < 0 || RowShape(x, first) != shape) {
    check.Fail("{} is {}; expected one or more of the last dimensions of {}, {}", {name, shape, x.name, x.shape}, code);
  }
  return ReducedAxes::From(check, x, first);
}

Planned PlanCannLayerNorm(Check& check, const Call& call) {
  constexpr int64_t kFloat16Mode = 2;
  const DTypeSet inputs = call.attr(kImplMode).integer() == kFloat16Mode ? DTypeSet{kFloat16} : kAllDTypes;
  const Operand& x = check.Input(inputs);
  const Dims shape = check.Shape("normalizedShape", call.attr(kNormalizedShape).integers());
  const ReducedAxes axes = AxesOfShape(check, x, "normalizedShape", shape, Code::kInvalidArgument);
  const DTypeSet parameters = check.on_chip() ? inputs & DTypeSet{x.dtype, kFloat32} : inputs;
  const Operand& weight = check.Input(parameters);
  const Operand& bias = check.Input(check.on_chip() && weight.present ? DTypeSet{weight.dtype} : parameters);
  for (const Operand* operand : {&weight, &bias}) {
    if (!operand->present || operand->shape == shape) continue;
    check.Fail("{} has shape {}; expected normalizedShape, {}", {operand->name, operand->shape, shape});
  }
  return FinishStandardization(check, axes,
                               {.centers = true,
                                .epsilon = call.attr(kEpsilon).number(),
                                .weight = &weight,
                                .bias = &bias,
                                .out = &check.Output(x.shape, x.dtype),
                                .mean = &axes.Output(check, kFloat32),
                                .rstd = &axes.Output(check, kFloat32)});
}

Planned PlanCannRmsNorm(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const DTypeSet own = check.on_chip() ? DTypeSet{x.dtype} : kAllDTypes;
  const Operand& gamma = check.Input(check.chip() == kDav2002 ? own : own | DTypeSet{kFloat32});
  const ReducedAxes axes = AxesOfShape(check, x, "the shape of gamma", gamma.shape, Code::kTilingError);
  const auto output = [&](const char* name, const Dims& shape, DTypeSet dtypes) {
    if (const Dims given = check.NextShape(shape); given != shape) {
      check.Fail("{} has shape {}; expected {}", {name, given, shape}, Code::kTilingError);
    }
    return &check.Output(shape, kFloat32, dtypes);
  };
  return FinishStandardization(check, axes,
                               {.centers = false,
                                .epsilon = call.attr(kEpsilon).number(),
                                .weight = &gamma,
                                .bias = nullptr,
                                .out = output("yOut", x.shape, own),
                                .rstd = output("rstdOut", OrAnyOfOneElement(check, axes.ResultShape()), kAllDTypes)});
}

constexpr TensorParam kX = In("x", kRealDTypes);
constexpr TensorParam kWeight = In("weight", kRealDTypes).Optional().Option();
constexpr TensorParam kBias = In("bias", kRealDTypes).Optional().Option();
constexpr TensorParam kOut = Out("out", kRealResults);
constexpr TensorParam kLayerTensors[] = {kX, kWeight, kBias, kOut};
constexpr TensorParam kRmsTensors[] = {kX, kWeight, kOut};
constexpr AttrParam kAttrs[] = {attr::Number("epsilon"), attr::Integer("axis"), attr::ResultDType()};

constexpr std::array<TensorParam, 6> CannLayerTensors(Chip first_with_bfloat16) {
  const ChipDTypes inputs = ChipDTypes(kRealDTypes, cann::kFloats).Since(first_with_bfloat16, {kBFloat16});
  const ChipDTypes outputs = ChipDTypes(kRealResults, cann::kFloats).Since(first_with_bfloat16, {kBFloat16});
  return {In("input", inputs), In("weight", inputs).Optional(),    In("bias", inputs).Optional(),
          Out("out", outputs), Out("meanOut", outputs).Optional(), Out("rstdOut", outputs).Optional()};
}
constexpr auto kCannLayerTensors = CannLayerTensors(kDav2201);
constexpr auto kFastLayerTensors = CannLayerTensors(kDav1001);
constexpr const char* kImplModes[] = {"precise", "fast", "float16"};
constexpr AttrParam kCannLayerAttrs[] = {attr::Number("eps"), attr::Integers("normalizedShape").Required(),
                                         attr::Choice("implMode", kImplModes)};

constexpr ChipDTypes OnRmsChips(DTypeSet generic) {
  return ChipDTypes(generic, cann::kFloats).PlusBFloat16().On(kDav1001, {});
}
constexpr TensorParam kCannRmsTensors[] = {In("x", OnRmsChips(kRealDTypes)), In("gamma", OnRmsChips(kRealDTypes)),
                                           Out("yOut", OnRmsChips(kRealResults)),
                                           Out("rstdOut", {kRealResults, {kFloat32}})};
constexpr AttrParam kCannRmsAttrs[] = {attr::Number("epsilon")};

}  // namespace

constinit const OpDef kLayerNorm = {"layerNorm", kLayerTensors, kAttrs, PlanLayerOrRmsNorm};
constinit const OpDef kRmsNorm = {"rmsNorm", kRmsTensors, kAttrs, PlanLayerOrRmsNorm};
constinit const OpDef kCannLayerNorm = {"layerNorm", kCannLayerTensors, kCannLayerAttrs, PlanCannLayerNorm};
constinit const OpDef kCannFastLayerNorm = {"layerNorm", kFastLayerTensors, kCannLayerAttrs, PlanCannLayerNorm};
constinit const OpDef kCannRmsNorm = {"rmsNorm", kCannRmsTensors, kCannRmsAttrs, PlanCannRmsNorm};

}  // namespace laneops
