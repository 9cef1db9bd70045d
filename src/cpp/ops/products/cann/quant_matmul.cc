// QuantMatmulV3: (x1 x2 + bias) * scale + offset, or x1 x2 * scale + bias if the bias is a float.
#include <new>

#include "ops/products/cann/operators.h"
#include "ops/products/cann/parameters.h"

namespace laneops {
namespace {

using namespace products;

enum { kX1, kX2, kScale, kOffset, kAddend, kResult };
enum { kTransposeX1, kTransposeX2 };

// The matrices as the product sees them.
Factor CheckFactor(Check& check, Slot slot, const Operand& codes, bool is_transposed) {
  View view = CheckCodes(check, codes);
  if (check.ok() && is_transposed) TransposeMatrices(view);
  return PlainFactor(slot, view, /*lines_are_columns=*/slot == kB);
}

// What the chips ask beyond their lists of dtypes.
void CheckChipRules(Check& check, std::span<const Operand> operands, DType codes) {
  const Operand& scale = operands[kScale];
  const Operand& bias = operands[kAddend];
  const Operand& out = operands[kResult];
  for (const Operand& operand : operands.first(kScale)) {
    if (!operand.empty() || (check.chip() == kDav3510 && out.empty())) continue;
    check.Fail("{} has shape {}; expected no empty tensor", {operand.name, operand.shape});
  }
  check.DTypeIn("x2", operands[kX2].dtype, {operands[kX1].dtype});
  const bool is_packed = kPackedScales.Has(scale.dtype);
  const DTypeSet with_packed = {kFloat16, kInt8, check.chip() == kDav3510 ? kBFloat16 : kFloat16};
  if (codes == kInt4) check.DTypeIn(scale.name, scale.dtype, kPackedScales);
  check.DTypeIn(out.name, out.dtype,
                codes == kInt4 ? DTypeSet{kFloat16} : (is_packed ? with_packed : DTypeSet{kBFloat16, kInt32}));
  if (!bias.present) return;
  if (is_packed) check.DTypeIn(bias.name, bias.dtype, {kInt32});
  const int64_t n = out.shape.back();
  if (bias.shape != Dims{n} && (out.rank() != 3 || bias.shape != Dims{out.shape[0], 1, n})) {
    check.Fail("bias has shape {}; expected [{}], or [batch, 1, {}] for an out of rank 3", {bias.shape, n, n});
  }
}

Planned PlanQuantMatmul(Check& check, const Call& call) {
  const Operand& x1 = check.Input();
  const Operand& x2 = check.Input();
  const Operand& scale = check.Input();
  const Operand& offset = check.Input();
  const Operand& bias = check.Input();
  const Factor a = CheckFactor(check, kA, x1, call.attr(kTransposeX1).flag());
  Factor b = CheckFactor(check, kB, x2, call.attr(kTransposeX2).flag());
  const ProductShape shape(check, x1.name, a, x2.name, b);
  const bool has_float_bias = bias.present && bias.dtype != kInt32;
  const Operand& out = check.Output(shape.dims(), kFloat16, has_float_bias ? kFloats : kAllDTypes);
  if (offset.present && out.dtype != kInt8) check.Fail("offset is given; expected none, unless out is int8");
  if (!check.ok()) return check.Finish(Cut(), [] { return PlanPtr(); });
  const Placed scales = {kScale, CheckPerColumn(check, scale, out.shape.back())};
  constexpr int kNone = Placed::kAbsent;
  const Placed offsets = {offset.present ? kOffset : kNone, CheckPerColumn(check, offset, out.shape.back())};
  check.Broadcasts(bias, "out", out.shape);
  if (check.ok() && check.on_chip()) CheckChipRules(check, check.operands(), a.values.dtype);

  return check.Finish(Cut(), [&]() -> PlanPtr {
    std::unique_ptr<Sequence> sequence(new (std::nothrow) Sequence);
    if (!sequence) return nullptr;
    const int threads = check.threads();
    // The product itself can scale, unless the bias comes first.
    const bool scales_itself = KindOf(out.dtype) == Kind::kFloat && (has_float_bias || !bias.present);
    const Placed result = {kResult, out};
    const Placed sums = scales_itself || out.dtype == kInt32 ? result : sequence->AddTemporary(kInt32, out.shape);
    if (scales_itself) ScaleColumns(b, scales.view, nullptr, 0);
    const Product product =
        shape.ProductOf(bias.present ? &bias : nullptr, sums.view, scales_itself ? kFloat32 : kInt32);
    sequence->Add(PlanProduct(product, threads), {kX1, kNone, kNone, kX2, kScale, kNone, kAddend, sums.slot});
    if (out.dtype == kInt8) {
      AddRequantizing(*sequence, sums, scales, offsets, result, threads);
    } else if (sums.slot != kResult) {
      AddScaling(*sequence, sums, scales, result, threads);
    }
    return sequence;
  });
}

constexpr ChipDTypes kCodes = ChipDTypes({kInt8, kUint8, kInt4, kInt32}, {kInt8})
                                  .On(kDav1001, {})
                                  .On(kDav2201, {kInt8, kInt4, kInt32})
                                  .On(kDav3510, {kInt8, kInt4});
constexpr DTypeSet kWideScales = {kFloat32, kBFloat16};
constexpr ChipDTypes kScales = ChipDTypes(kPackedScales | kWideScales, kPackedScales).Since(kDav2201, kWideScales);
constexpr TensorParam kTensors[] = {In("x1", kCodes).AnyPackedAxis(),
                                    In("x2", kCodes).AnyPackedAxis(),
                                    In("scale", kScales),
                                    In("offset", DTypeSet{kFloat32}).Optional(),
                                    In("bias", kWideScales | DTypeSet{kInt32}).Optional(),
                                    Out("out", kHalves | DTypeSet{kFloat32, kInt8, kInt32})};

}  // namespace

constinit const OpDef kQuantMatmul = {"quantMatmul", kTensors, {}, PlanQuantMatmul};

}  // namespace laneops
