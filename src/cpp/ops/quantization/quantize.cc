#include "ops/quantization/family.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis, kDTypeAttr, kBlockSize, kCannShapes };

void CheckBFloat16IsUnmixed(Check& check, const Operand& x, const CheckedScaling& scaling) {
  const Operand& cause = scaling.scales.dtype == kBFloat16 ? scaling.scales : scaling.zero_points;
  if (cause.dtype != kBFloat16) return;
  for (const Operand* operand : {&x, &scaling.scales, &scaling.zero_points}) {
    if (!operand->present || operand->dtype == kBFloat16) continue;
    check.Fail("{} has dtype {}; expected bfloat16 on {}, since {} is",
               {operand->name, operand->dtype, NameOf(check.chip()), cause.name});
  }
}

Planned PlanQuantize(Check& check, const Call& call) {
  const bool on_chip = check.on_chip() && &call.op == &kQuantize;
  const Attr& block_size = call.attr(kBlockSize);
  if (on_chip && block_size.present()) check.Fail("blockSize is given; expected none on {}", {NameOf(check.chip())});
  const Operand& x = check.Input();
  const CheckedScaling scaling(check, x, call.attr(kAxis), block_size, on_chip || call.attr(kCannShapes).flag());
  const Operand& out = check.Output(x.shape, kInt8);
  if (on_chip) CheckBFloat16IsUnmixed(check, x, scaling);
  for (const Operand* operand : {&x, &scaling.scales, &scaling.zero_points, &out}) {
    if (!IsPrivate(operand->format)) continue;
    check.Fail("{} has the private format {}; expected an ordinary one, such as ND",
               {operand->name, static_cast<int>(operand->format)});
  }
  return scaling.Finish(check, out, [&] { return Formula::Quantizing(out.dtype, x.dtype); });
}

constexpr TensorParam kTensors[] = {
    In("x", ChipDTypes(kFloats, cann::kFloats).PlusBFloat16()),
    In("scales", ChipDTypes(kScaleDTypes, cann::kFloats).PlusBFloat16()).Option(),
    In("zeroPoints", ChipDTypes(kZeroPointDTypes, cann::kSmallIntegers).PlusBFloat16().Since(kDav3510, {kFloat32}))
        .Option()
        .Optional(),
    Out("out", ChipDTypes(kCodeDTypes, cann::kSmallIntegers).Since(kDav3510, kFloat8s))};
constexpr TensorParam kTensorsOnAnyChip[] = {In("x", kFloats), In("scales", kScaleDTypes),
                                             In("zeroPoints", kZeroPointDTypes).Optional(), Out("out", kCodeDTypes)};
constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::ResultDType(), attr::Integers("blockSize"),
                                attr::Flag("cannShapes").COnly()};

}  // namespace

constinit const OpDef kQuantize = {"quantize", kTensors, kAttrs, PlanQuantize};
constinit const OpDef kQuantizeOnAnyChip = {"quantize", kTensorsOnAnyChip, kAttrs, PlanQuantize};

}  // namespace laneops
