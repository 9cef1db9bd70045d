#include "ops/quantization/scale_kernels.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/quantization/scale_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/quantization/measure-inl.h"
#include "simd/codecs-inl.h"
#include "simd/map-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

using Form = ScaleFormula::Form;

static_assert(kLanes <= Measures::kSlack);

struct Extremes {
  static HWY_INLINE VD First(VD values) { return hn::IfThenElseZero(Counts(values), values); }
  static HWY_INLINE VD Second(VD values) { return hn::Neg(First(values)); }
  static HWY_INLINE VD Combine(VD a, VD b) { return hn::Max(a, b); }
  static HWY_INLINE VD Total(VD lanes) { return hn::MaxOfLanes(DD(), lanes); }
};

struct Magnitudes {
  static HWY_INLINE VD First(VD values) { return hn::IfThenElseZero(Counts(values), hn::Abs(values)); }
  static HWY_INLINE VD Second(VD values) { return hn::IfThenElseZero(Counts(values), Constant(DD(), 1.0)); }
  static HWY_INLINE VD Combine(VD a, VD b) { return hn::Add(a, b); }
  static HWY_INLINE VD Total(VD lanes) { return hn::SumOfLanes(DD(), lanes); }
};

// The larger of each two neighbouring lanes, those of `a` first.
HWY_INLINE VI Pairs(VI a, VI b) { return hn::Max(hn::ConcatEven(DI(), b, a), hn::ConcatOdd(DI(), b, a)); }

// The bits of magnitudes: the lower lanes lead to the extreme above zero, and the upper lanes to that below. As signed
// integers the positive floats are the largest, and as unsigned ones the negative floats are.
HWY_INLINE VI RunExtremes(const float* in, size_t run) {
  const hn::RebindToUnsigned<DI> du;
  const auto sign = Constant(du, 0x8000'0000);
  VI above = hn::Zero(DI());
  auto below = sign;
  const auto add = [&](size_t i) HWY_ATTR {
    const VI bits = BitsOf(hn::LoadU(DF(), in + i));
    above = hn::Max(above, bits);
    below = hn::Max(below, hn::BitCast(du, bits));
  };
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kBlock <= run; i += kBlock) {
    PrefetchAhead<kBlock * sizeof(float)>(in + i);
    ForEachVector([&](size_t lane) HWY_ATTR { add(i + lane); });
  }
  HWY_UNROLL(1)
  for (; i < run; i += kLanes) {
    PrefetchAhead<kLanes * sizeof(float)>(in + i);
    add(std::min(i, run - kLanes));
  }
  return Pairs(above, hn::BitCast(DI(), hn::Xor(below, sign)));
}

// Folds the lanes of kLanes runs together, and looks for values that are not finite only in the results.
void Float32Extremes(const std::byte* values, size_t run, size_t runs, Measures measures) {
  if (run < kLanes) return Measure<Extremes, float>(values, run, runs, measures);
  const auto* in = reinterpret_cast<const float*>(values);
  HWY_UNROLL(1)
  for (size_t index = 0; index < runs; index += kLanes, in += kLanes * run) {
    const size_t count = std::min(kLanes, runs - index);
    const Measures here = {measures.first + index, measures.second + index};
    VI folds[kLanes];
    for (VI& fold : folds) fold = hn::Zero(DI());
    HWY_UNROLL(1)
    for (size_t i = 0; i < count; ++i) folds[i] = RunExtremes(in + (i * run), run);
    for (size_t left = kLanes / 2; left > 1; left /= 2) {
      for (size_t i = 0; i < left; ++i) folds[i] = Pairs(folds[2 * i], folds[(2 * i) + 1]);
    }
    if (HWY_UNLIKELY(!hn::AllTrue(DI(), hn::Lt(hn::Max(folds[0], folds[1]), Ints(kFloatInfinity))))) {
      Measure<Extremes, float>(reinterpret_cast<const std::byte*>(in), run, count, here);
      continue;
    }
    const auto add = [](VI bits, double* extremes) HWY_ATTR {
      Accumulate<Extremes>(hn::PromoteLowerTo(DD(), FloatsOf(bits)), extremes);
      Accumulate<Extremes>(hn::PromoteUpperTo(DD(), FloatsOf(bits)), extremes + kDoubleLanes);
    };
    add(hn::ConcatEven(DI(), folds[1], folds[0]), here.first);
    add(hn::ConcatOdd(DI(), folds[1], folds[0]), here.second);
  }
}

bool Choose(const ScaleFormula& formula, Measures measures, size_t count, float* scales, float* zero_points) {
  const DD d;
  const hn::RebindToUnsigned<DD> du;
  const hn::Rebind<float, DD> d_float;
  const Form form = formula.form;
  const bool is_fixed_point = formula.is_fixed_point;
  const VD zero = hn::Zero(d);
  const VD lowest = hn::Set(d, formula.lowest);
  const VD highest = hn::Set(d, formula.highest);
  const VD span = hn::Sub(highest, lowest);
  const VD centre = hn::Set(d, formula.centre);
  const VD least = hn::Set(d, formula.least);
  const VD most = hn::Set(d, formula.most);
  const VD if_zero = hn::Set(d, formula.if_zero);
  const VD exponent_bits = Constant(d, std::numeric_limits<double>::infinity());
  const auto dropped = hn::Set(du, formula.dropped);
  // Rounding up clips no value. A mean clips anyway.
  const auto increment = hn::Set(du, form == Form::kMean ? formula.dropped / 2 : formula.dropped);

  VD peak = zero;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kDoubleLanes) {
    const VD above = hn::LoadU(d, measures.first + i);
    const VD below = hn::LoadU(d, measures.second + i);
    const VD larger = form == Form::kMean ? above : hn::Max(above, below);
    peak = hn::Max(peak, larger);
    VD reach = larger;
    VD steps = hn::Sub(highest, centre);
    VD sign = zero;
    switch (form) {
      case Form::kSymmetric:
        break;
      case Form::kAsymmetric:
        reach = hn::Add(above, below);
        steps = span;
        break;
      case Form::kSigned:
        // The other side must stay within half a step of the highest code, which is 15/16 as far.
        reach = hn::Max(larger, hn::Mul(hn::Min(above, below), Constant(d, 16.0 / 15)));
        steps = hn::Sub(centre, lowest);
        sign = hn::IfThenElseZero(hn::Gt(above, below), Constant(d, -0.0));
        break;
      case Form::kPowerOfTwo:
        reach = hn::And(larger, exponent_bits);
        steps = hn::And(highest, exponent_bits);
        break;
      case Form::kMean:
        steps = below;
        break;
    }
    VD step = hn::Clamp(hn::Div(reach, steps), least, most);
    if (is_fixed_point) step = hn::Mul(hn::Ceil(hn::Div(step, least)), least);
    step = hn::BitCast(d, hn::AndNot(dropped, hn::Add(hn::BitCast(du, step), increment)));
    const auto scale = hn::DemoteTo(d_float, hn::IfThenElse(hn::Eq(larger, zero), if_zero, hn::Or(step, sign)));
    hn::StoreU(scale, d_float, scales + i);

    VD zero_point = centre;
    if (form == Form::kAsymmetric) {
      zero_point = hn::Add(hn::Round(hn::Min(hn::Div(below, hn::PromoteTo(d, scale)), span)), lowest);
    }
    hn::StoreU(hn::DemoteTo(d_float, zero_point), d_float, zero_points + i);
  }
  return !hn::AllTrue(d, hn::Lt(peak, hn::Set(d, formula.huge)));
}

}  // namespace

const ScaleKernels* ScaleTable() {
  static constexpr ScaleKernels kTable = {
      .float32_extremes = &Float32Extremes,
      .float64_extremes = &Measure<Extremes, double>,
      .float32_magnitudes = &Measure<Magnitudes, float>,
      .choose = &Choose,
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(ScaleKernels, ScaleTable)
#endif
