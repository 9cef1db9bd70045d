#include "ops/quantization/scale_rule.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "loops/box_io.h"

namespace laneops {
namespace {

using Form = ScaleFormula::Form;

// Up to here HiFloat8 has three fraction bits, and at its largest value only one.
constexpr double kHiFloat8Precise = 15;

// The low bits of a float64 that `dtype` lacks, as far as a float32 can carry it.
uint64_t BitsBeyond(DType dtype) {
  return (uint64_t{1} << (FractionOf(kFloat64) - std::min(FractionOf(dtype), FractionOf(kFloat32)))) - 1;
}

double Truncated(double value, DType dtype) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & ~BitsBeyond(dtype));
}

// A round trip passes through float32.
double LimitOf(DType values) { return std::min(LargestOf(values), LargestOf(kFloat32)); }

// Whether a float32 rounds to an infinity of `dtype`.
bool Overflows(float value, DType dtype) {
  const uint64_t half_step = (BitsBeyond(dtype) + 1) / 2;
  return std::abs(value) >= std::bit_cast<double>(std::bit_cast<uint64_t>(LimitOf(dtype)) + half_step);
}

// At most how many steps from zero `value` comes back.
float StepsTo(const ScaleRule& rule, float value, float scale, float zero_point) {
  const auto highest = static_cast<float>(rule.formula.highest);
  if (KindOf(rule.dtypes.codes) == Kind::kFloat) return highest;
  const float code =
      std::clamp(std::rint((value / scale) + zero_point), static_cast<float>(rule.formula.lowest), highest);
  return std::abs(code - zero_point);
}

// Shrinks a scale by which an extreme would be rounded past the largest finite value. It may then saturate.
void KeepFinite(const ScaleRule& rule, float highest, float lowest, float& scale, float zero_point) {
  const DType values = rule.dtypes.values;
  while (true) {
    const float steps = std::max(StepsTo(rule, highest, scale, zero_point), StepsTo(rule, lowest, scale, zero_point));
    if (!Overflows(steps * scale, values)) return;
    scale = std::copysign(static_cast<float>(Truncated(LimitOf(values) / steps, rule.dtypes.scales)), scale);
  }
}

Form FormOf(const ScaleRule::DTypes& dtypes, bool symmetric) {
  if (dtypes.codes == kBit) return Form::kMean;
  if (!symmetric) return Form::kAsymmetric;
  return KindOf(dtypes.codes) == Kind::kFloat && dtypes.scales == kFloat8E8M0 ? Form::kPowerOfTwo : Form::kSymmetric;
}

}  // namespace

ScaleRule ScaleRule::Calibrating(const DTypes& dtypes, bool symmetric) {
  const Form form = FormOf(dtypes, symmetric);
  const bool is_exponent = dtypes.scales == kFloat8E8M0;
  const bool is_float16 = dtypes.scales == kFloat16;
  const double highest = dtypes.codes == kHiFloat8 && !is_exponent ? kHiFloat8Precise : LargestOf(dtypes.codes);
  const double least = is_float16 ? 0x1p-24 : (is_exponent ? 0x1p-127 : 0x1p-126);
  const ScaleKernels& kernels = ScaleKernels::Get();
  const bool is_wide = dtypes.values == kFloat64;
  ScaleRule rule = {
      .dtypes = dtypes,
      .measured = ComputeDType(false, is_wide),
      .measure = is_wide ? kernels.float64_extremes : kernels.float32_extremes,
      .choose = kernels.choose,
      .formula = {.form = form,
                  .lowest = IsSigned(dtypes.codes) ? -highest - 1 : 0,
                  .highest = highest,
                  .centre = -0.0,
                  .least = least,
                  .most = LargestOf(dtypes.scales),
                  .if_zero = is_exponent ? least : 1,
                  .is_fixed_point = is_float16,
                  .dropped = dtypes.scales == kFloat32 ? 0 : BitsBeyond(dtypes.scales),
                  .huge = LimitOf(dtypes.values) / 2},
  };
  if (form == Form::kMean) {
    rule.measured = kFloat32;
    rule.measure = kernels.float32_magnitudes;
    rule.formula.most = std::min(rule.formula.most, Truncated(LimitOf(dtypes.values), dtypes.scales));
    rule.formula.if_zero = is_exponent ? least : 0;  // no code stands for zero
    rule.formula.huge = std::numeric_limits<double>::infinity();
  }
  return rule;
}

ScaleRule ScaleRule::Compressing(const DTypes& dtypes, bool symmetric) {
  ScaleRule rule = Calibrating(dtypes, symmetric);
  if (!symmetric || !kNibbleIntegers.Has(dtypes.codes)) return rule;
  if (IsSigned(dtypes.scales)) rule.formula.form = Form::kSigned;
  if (dtypes.codes == kUint4) rule.formula.centre = 8;
  return rule;
}

void ScaleRule::Choose(Measures measures, size_t count, float* scales, float* zero_points) const {
  if (!choose(formula, measures, count, scales, zero_points)) return;
  for (size_t i = 0; i < count; ++i) {
    const auto above = static_cast<float>(measures.first[i]);
    const auto below = static_cast<float>(measures.second[i]);
    const float larger = std::max(above, below);
    // A float64 beyond float32 cannot come back at all.
    if (larger >= formula.huge && std::isfinite(larger)) KeepFinite(*this, above, -below, scales[i], zero_points[i]);
  }
}

}  // namespace laneops
