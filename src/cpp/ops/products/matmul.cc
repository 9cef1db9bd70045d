#include <cstdint>

#include "loops/box_io.h"
#include "ops/products/family.h"
#include "ops/products/product_shape.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

using namespace products;

// The tensors of one side.
struct Side {
  Side(Check& check, const Attr& block_size, Slot slot, bool lines_are_columns)
      : values(check.Input()), factor(PlainFactor(slot, values, lines_are_columns)) {
    const Operand& scales = check.Input();
    const Operand& zero_points = check.Input();
    check.MinRank(values, 1);
    if (!scales.present && !zero_points.present && !block_size.present()) return;
    if (!scales.present || !block_size.present()) {
      check.Fail("{} has no {}; expected a compressed operand to have scales and a blockSize",
                 {values.name, scales.present ? "blockSize" : "scales"});
    }
    check.DTypeIn(values.name, values.dtype, kCodeDTypes);
    const Blocking blocking = Blocking::Checked(check, values, block_size.integers());
    blocking.CheckParameters(check, scales, zero_points);
    if (check.ok()) factor.Scale(blocking.With(scales, zero_points));
  }

  // Compressed operands and 4-bit floats count as what dequantize makes of them.
  DType dtype() const {
    if (!IsPacked(values.dtype) && !factor.is_scaled()) return values.dtype;
    return factor.is_scaled() || !factor.has_integer_codes() ? kFloat32 : UnpackedOf(values.dtype);
  }

  const Operand& values;
  Factor factor;
};

// The dtype that the sums are in.
DType SumDTypeOf(const Side& a, const Side& b, DType promoted, DType out) {
  const bool are_codes = a.factor.has_integer_codes() && b.factor.has_integer_codes();
  const bool is_wide = BitsOf(RealOf(promoted)) == 64 || BitsOf(RealOf(out)) == 64;
  if (KindOf(out) == Kind::kInteger) return are_codes && !is_wide ? kInt32 : kFloat64;
  return ComputeDType(IsComplex(out), is_wide);
}

DType CheckOperandsDType(Check& check, const Side& a, const Side& b) {
  Promotion promotion;
  for (const Side* side : {&a, &b}) promotion.Add(side->dtype(), side->values.weakness);
  const DType promoted = promotion.result();
  for (const Operand* values : {&a.values, &b.values}) {
    const bool is_narrow = promoted != kBool && (values->weakness.is_weak || BitsOf(values->dtype) <= 8);
    if (KindOf(promoted) >= Kind::kFloat || is_narrow) continue;
    check.Fail("{} has dtype {}; expected floats, or integers of at most 8 bits: cast it, to float64 for exact sums",
               {values->name, values->dtype});
  }
  return promoted;
}

DType ResultDTypeOf(const Side& a, const Side& b, DType operands, const Operand& bias) {
  Promotion promotion;
  promotion.Add(KindOf(operands) < Kind::kFloat ? kInt32 : operands,
                {.is_weak = a.values.weakness.is_weak && b.values.weakness.is_weak});
  if (bias.present) promotion.Add(bias.dtype, bias.weakness);
  return kFloat8s.Has(promotion.result()) ? kFloat32 : promotion.result();
}

Planned PlanMatmul(Check& check, const Call& call) {
  const Side a(check, call.attr(kABlockSize), kA, /*lines_are_columns=*/false);
  const Side b(check, call.attr(kBBlockSize), kB, /*lines_are_columns=*/!call.attr(kTransposeB).flag());
  const Operand& bias = check.Input();
  const ProductShape shape(check, a.values.name, a.factor, b.values.name, b.factor);
  check.Broadcasts(bias, "the result", shape.dims());

  const DType operands = CheckOperandsDType(check, a, b);
  const DType promoted = ResultDTypeOf(a, b, operands, bias);
  const DTypeSet results = IsComplex(promoted) ? kComplexes : kComplexes | kFloats;
  const Operand& out = check.Output(shape.dims(), promoted, KindOf(promoted) == Kind::kInteger ? kAllDTypes : results);
  if (KindOf(out.dtype) == Kind::kInteger) {
    check.WeakFits(a.values, operands);
    check.WeakFits(b.values, operands);
    check.WeakFits(bias, out.dtype);
  }
  return check.Finish(check.ok() ? shape.cut(bias.rank()) : Cut(), [&]() -> PlanPtr {
    // Only broadcast operands can be longer than the address space.
    if (a.values.shape.back() > PTRDIFF_MAX) return nullptr;
    const DType dtype = SumDTypeOf(a, b, promoted, out.dtype);
    return PlanProduct(shape.ProductOf(bias.present ? &bias : nullptr, out, dtype), check.threads());
  });
}

constexpr DTypeSet kFactorDTypes = kPlainDTypes | kPackedDTypes;
constexpr TensorParam kTensors[] = {In("a", kFactorDTypes).Weak(),
                                    In("a.scales", kScaleDTypes).Option().Optional(),
                                    In("a.zeroPoints", kZeroPointDTypes).Option().Optional(),
                                    In("b", kFactorDTypes).Weak(),
                                    In("b.scales", kScaleDTypes).Option().Optional(),
                                    In("b.zeroPoints", kZeroPointDTypes).Option().Optional(),
                                    In("bias", kPlainDTypes).Option().Optional().Weak(),
                                    Out("out", kResultDTypes)};
constexpr AttrParam kAttrs[] = {attr::Flag("transposeB"), attr::Integers("a.blockSize"), attr::Integers("b.blockSize"),
                                attr::ResultDType()};

}  // namespace

constinit const OpDef kMatmul = {"matmul", kTensors, kAttrs, PlanMatmul};

}  // namespace laneops
