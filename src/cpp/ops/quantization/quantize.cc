#include "loops/map/scaled_map.h"
#include "ops/quantization/family.h"
#include "ops/quantization/quantize_kernels.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis };

void CheckBFloat16IsUnmixed(Check& check, const Operand& x, const CheckedScaling& scaling) {
  if (!check.on_chip()) return;
  const Operand& cause = scaling.scales.dtype == kBFloat16 ? scaling.scales : scaling.zero_points;
  if (cause.dtype != kBFloat16) return;
  for (const Operand* operand : {&x, &scaling.scales, &scaling.zero_points}) {
    if (!operand->present || operand->dtype == kBFloat16) continue;
    check.Fail("{} has dtype {}; expected bfloat16 on {}, since {} is",
               {operand->name, operand->dtype, NameOf(check.chip()), cause.name});
  }
}

Planned PlanQuantize(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const CheckedScaling scaling(check, x, call.attr(kAxis));
  const Operand& out = check.Output(x.shape, kInt8);
  CheckBFloat16IsUnmixed(check, x, scaling);
  for (const Operand* operand : {&x, &scaling.scales, &scaling.zero_points, &out}) {
    if (!IsPrivate(operand->format)) continue;
    check.Fail("{} has the private format {}; expected an ordinary one, such as ND",
               {operand->name, static_cast<int>(operand->format)});
  }
  return check.Finish(scaling.cut(), [&] {
    const Steps steps = Steps(x.dtype).CastTo(kFloat32).Then(QuantizeKernels::Get().quantize(out.dtype), out.dtype);
    // Adding -0 changes nothing, not even the sign of a zero.
    return PlanScaledMap(x, scaling.Views(-0.0F), steps, out, check.threads());
  });
}

constexpr ChipDTypes kValues = ChipDTypes(kFloats, cann::kFloats).PlusBFloat16();
constexpr ChipDTypes kZeroPoints =
    ChipDTypes(kRealDTypes, cann::kSmallIntegers).PlusBFloat16().Since(kDav3510, {kFloat32});
constexpr TensorParam kTensors[] = {
    In("x", kValues), In("scales", kValues).Option(), In("zeroPoints", kZeroPoints).Option().Optional(),
    Out("out", ChipDTypes(kCodeDTypes, cann::kSmallIntegers).Since(kDav3510, kFloat8s))};
constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::ResultDType()};

}  // namespace

constinit const OpDef kQuantize = {"quantize", kTensors, kAttrs, PlanQuantize};

}  // namespace laneops
