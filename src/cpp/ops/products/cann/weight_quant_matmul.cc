// WeightQuantBatchMatmulV2: y = x ((weight + antiquantOffset) * antiquantScale) + bias.
#include <new>

#include "core/arithmetic.h"
#include "ops/products/cann/operators.h"
#include "ops/products/cann/parameters.h"

namespace laneops {
namespace {

using namespace products;

enum { kX, kWeight, kScale, kOffset, kQuantScale, kQuantOffset, kAddend, kY };

constexpr int64_t kGroupMultiple = 32;
constexpr DTypeSet kFloatWeights = {kHiFloat8, kFloat8E4M3, kFloat4E2M1, kFloat32};

View CheckAntiquant(Check& check, const Operand& operand, int64_t group, int64_t k, int64_t n) {
  if (group == 0 || !operand.present) return CheckPerColumn(check, operand, n);
  const Dims expected = {CeilDiv(k, group), n};
  if (operand.shape != expected) {
    check.Fail("{} has shape {}; expected {}, for groups of {} rows", {operand.name, operand.shape, expected, group});
  }
  return operand;
}

// What the chips ask beyond their lists of dtypes.
void CheckChipRules(Check& check, std::span<const Operand> operands, const View& codes, int64_t group) {
  const Operand& x = operands[kX];
  const Operand& scale = operands[kScale];
  const Operand& offset = operands[kOffset];
  const Operand& bias = operands[kAddend];
  for (const Operand& operand : operands.first(kScale)) {
    if (operand.empty()) check.Fail("{} has shape {}; expected no empty tensor", {operand.name, operand.shape});
    if (operand.rank() > 2 && check.chip() != kDav2002) {
      check.Fail("{} has shape {}; expected rank 2", {operand.name, operand.shape});
    }
  }
  if (group != 0 && (group % kGroupMultiple != 0 || group >= x.shape.back())) {
    check.Fail("antiquantGroupSize is {}; expected 0, or a multiple of 32 below {}", {group, x.shape.back()});
  }
  const bool is_float4 = codes.dtype == kFloat4E2M1;
  if (KindOf(codes.dtype) == Kind::kFloat && (offset.present || group != (is_float4 ? kGroupMultiple : 0))) {
    check.Fail("weight has dtype {}; expected no antiquantOffset with it, and an antiquantGroupSize of {}",
               {codes.dtype, is_float4 ? kGroupMultiple : 0});
  }
  check.DTypeIn(scale.name, scale.dtype, is_float4 ? DTypeSet{kFloat8E8M0} : DTypeSet{x.dtype} | kPackedScales);
  if (offset.present) check.DTypeIn(offset.name, offset.dtype, {kPackedScales.Has(scale.dtype) ? kInt32 : x.dtype});
  if (bias.present)
    check.DTypeIn(bias.name, bias.dtype, x.dtype == kFloat16 ? DTypeSet{kFloat16} : DTypeSet{kFloat32, kBFloat16});
  if (!operands[kQuantScale].present) check.DTypeIn("y", operands[kY].dtype, {x.dtype});
}

Planned PlanWeightQuantMatmul(Check& check, const Call& call) {
  if (check.chip() == kDav1001) check.Fail("{} has no such operator", {NameOf(check.chip())}, Code::kRuntimeError);
  const Operand& x = check.Input();
  const Operand& weight = check.Input();
  const Operand& scale = check.Input();
  const Operand& offset = check.Input();
  const Operand& quant_scale = check.Input();
  const Operand& quant_offset = check.Input();
  const Operand& bias = check.Input();
  check.MinRank(x, 2);
  const Factor a = PlainFactor(kA, x, /*lines_are_columns=*/false);
  Factor b = PlainFactor(kB, CheckCodes(check, weight), /*lines_are_columns=*/true);
  const ProductShape shape(check, x.name, a, weight.name, b);
  const Operand& y = check.Output(shape.dims(), x.dtype, quant_scale.present ? DTypeSet{kInt8} : kFloats);

  const int64_t group = call.attr(0).integer();
  if (group < 0) check.Fail("antiquantGroupSize is {}; expected 0 or a number of rows", {group});
  if (quant_offset.present && !quant_scale.present) check.Fail("quantOffset is given; expected a quantScale with it");
  if (!check.ok()) return check.Finish(Cut(), [] { return PlanPtr(); });
  const auto [k, n] = Pair::Of(b.values.shape);
  const View scales = CheckAntiquant(check, scale, group, k, n);
  const View offsets = CheckAntiquant(check, offset, group, k, n);
  const View quant_scales = CheckPerColumn(check, quant_scale, n);
  const View quant_offsets = CheckPerColumn(check, quant_offset, n);
  check.Broadcasts(bias, "y", y.shape);
  if (check.ok() && check.on_chip()) CheckChipRules(check, check.operands(), b.values, group);

  return check.Finish(Cut(), [&]() -> PlanPtr {
    std::unique_ptr<Sequence> sequence(new (std::nothrow) Sequence);
    if (!sequence) return nullptr;
    const int threads = check.threads();
    const Placed zero_points =
        offset.present && k > 0 ? AddZeroPoints(*sequence, {kOffset, offsets}, threads) : Placed();
    ScaleColumns(b, scales, zero_points.present() ? &zero_points.view : nullptr, group);
    const Placed sums = quant_scale.present ? sequence->AddTemporary(kFloat32, y.shape) : Placed{kY, y};
    constexpr int kNone = Placed::kAbsent;
    sequence->Add(PlanProduct(shape.ProductOf(bias.present ? &bias : nullptr, sums.view, kFloat32), threads),
                  {kX, kNone, kNone, kWeight, kScale, zero_points.slot, kAddend, sums.slot});
    if (quant_scale.present) {
      AddRequantizing(*sequence, sums, {kQuantScale, quant_scales},
                      {quant_offset.present ? kQuantOffset : kNone, quant_offsets}, {kY, y}, threads);
    }
    return sequence;
  });
}

constexpr DTypeSet kNarrowFloats = kHalves | DTypeSet{kFloat32};
constexpr ChipDTypes kActivations = ChipDTypes(kNarrowFloats, {kFloat16}).PlusBFloat16();
constexpr ChipDTypes kWeights =
    ChipDTypes(kFloatWeights | DTypeSet{kInt8, kInt4, kInt32, kUint8, kUint4, kFloat8E5M2}, {kInt8})
        .Since(kDav2201, {kInt4, kInt32})
        .Since(kDav3510, kFloatWeights);
constexpr ChipDTypes kScales = ChipDTypes(kNarrowFloats | kPackedScales | DTypeSet{kFloat8E8M0}, {kFloat16})
                                   .On(kDav2201, kHalves | kPackedScales)
                                   .On(kDav3510, kHalves | DTypeSet{kFloat8E8M0});
constexpr ChipDTypes kOffsets =
    ChipDTypes(kNarrowFloats | DTypeSet{kInt32}, {kFloat16}).PlusBFloat16().On(kDav2201, kHalves | DTypeSet{kInt32});
constexpr ChipDTypes kQuantScales = ChipDTypes(kPackedScales | DTypeSet{kFloat32}, {}).On(kDav2201, kPackedScales);
constexpr ChipDTypes kQuantOffsets = ChipDTypes({kFloat32}, {}).On(kDav2201, {kFloat32});
constexpr ChipDTypes kBiases =
    ChipDTypes(kNarrowFloats, {kFloat16}).Since(kDav2201, {kFloat32}).Since(kDav3510, {kBFloat16});
constexpr TensorParam kTensors[] = {In("x", kActivations),
                                    In("weight", kWeights).AnyPackedAxis(),
                                    In("antiquantScale", kScales),
                                    In("antiquantOffset", kOffsets).Optional(),
                                    In("quantScale", kQuantScales).Optional(),
                                    In("quantOffset", kQuantOffsets).Optional(),
                                    In("bias", kBiases).Optional(),
                                    Out("y", kNarrowFloats | DTypeSet{kInt8})};

}  // namespace

constinit const OpDef kWeightQuantMatmul = {"weightQuantBatchMatmul", kTensors, {}, PlanWeightQuantMatmul};

}  // namespace laneops
