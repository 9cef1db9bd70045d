#include "ops/quantization/scale_kernels.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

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

// The extremes in each lane of some float32 vectors. As signed integers the positive floats are the largest, and as
// unsigned ones the negative floats are.
class LaneExtremes {
 public:
  HWY_INLINE LaneExtremes() : above_(hn::Zero(DI())), below_(Constant(DU(), 0x8000'0000)) {}

  HWY_INLINE void Add(const float* in) { Add(hn::LoadU(DF(), in)); }
  HWY_INLINE void Add(VF values) {
    const VI bits = BitsOf(values);
    above_ = hn::Max(above_, bits);
    below_ = hn::Max(below_, hn::BitCast(DU(), bits));
  }

  // The bits of magnitudes.
  HWY_INLINE VI above() const { return above_; }
  HWY_INLINE VI below() const { return hn::And(hn::BitCast(DI(), below_), Ints(kFloatMagnitude)); }

 private:
  using DU = hn::RebindToUnsigned<DI>;

  VI above_;
  hn::Vec<DU> below_;
};

// Adds the extremes of kLanes blocks to their measures, unless one is not finite.
HWY_INLINE bool TryAccumulate(VI above, VI below, Measures measures) {
  if (HWY_UNLIKELY(!hn::AllTrue(DI(), hn::Lt(hn::Max(above, below), Ints(kFloatInfinity))))) return false;
  const auto add = [](VI bits, double* extremes) HWY_ATTR {
    Accumulate<Extremes>(hn::PromoteLowerTo(DD(), FloatsOf(bits)), extremes);
    Accumulate<Extremes>(hn::PromoteUpperTo(DD(), FloatsOf(bits)), extremes + kDoubleLanes);
  };
  add(above, measures.first);
  add(below, measures.second);
  return true;
}

// The lower lanes lead to the extreme above zero, and the upper lanes to that below.
HWY_INLINE VI RunExtremes(const float* in, size_t run) {
  LaneExtremes lanes;
  constexpr size_t kAtOnce = 2 * kLanes;
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kAtOnce <= run; i += kAtOnce) {
    PrefetchAhead<kAtOnce * sizeof(float)>(in + i);
    for (size_t lane = 0; lane < kAtOnce; lane += kLanes) lanes.Add(in + i + lane);
  }
  HWY_UNROLL(1)
  for (; i < run; i += kLanes)
    lanes.Add(HWY_UNLIKELY(run < kLanes) ? hn::LoadN(DF(), in, run) : hn::LoadU(DF(), in + std::min(i, run - kLanes)));
  return Pairs(lanes.above(), lanes.below());
}

// The same for kLanes short runs of whole vectors. Four at a time share a loop, and do not wait for each other.
HWY_INLINE void ShortRunExtremes(const float* in, size_t run, VI (&folds)[kLanes]) {
  constexpr size_t kAtOnce = 4;
  for (size_t first = 0; first < kLanes; first += kAtOnce, in += kAtOnce * run) {
    LaneExtremes lanes[kAtOnce];
    HWY_UNROLL(1)
    for (const float* at = in; at != in + run; at += kLanes) {
      for (size_t i = 0; i < kAtOnce; ++i) {
        PrefetchAhead<kLanes * sizeof(float), 4096>(at + (i * run));
        lanes[i].Add(at + (i * run));
      }
    }
    for (size_t i = 0; i < kAtOnce; ++i) folds[first + i] = Pairs(lanes[i].above(), lanes[i].below());
  }
}

// Runs in blocks of their own, kLanes at a time, whose lanes are folded together.
HWY_NOINLINE bool TryRuns(const float* in, const Runs& runs, size_t total, Measures measures) {
  const auto [length, last_length, count, lines, line_step] = runs;
  const bool are_short = length % kLanes == 0 && length <= 64;
  size_t left_in_line = count;
  HWY_UNROLL(1)
  for (size_t first = 0; first < total; first += kLanes) {
    VI folds[kLanes];
    if (are_short && left_in_line > kLanes) {
      ShortRunExtremes(std::exchange(in, in + (kLanes * length)), length, folds);
      left_in_line -= kLanes;
    } else {
      VI singly[kLanes];
      HWY_UNROLL(1)
      for (size_t i = 0; i < kLanes; ++i) {
        const bool ends_line = --left_in_line == 0;
        const size_t run = ends_line ? last_length : length;
        if (ends_line) left_in_line = count;
        singly[i] = HWY_LIKELY(first + i < total) ? RunExtremes(std::exchange(in, in + run), run) : hn::Zero(DI());
      }
      for (size_t i = 0; i < kLanes; ++i) folds[i] = singly[i];
    }
    for (size_t left = kLanes / 2; left > 1; left /= 2) {
      for (size_t i = 0; i < left; ++i) folds[i] = Pairs(folds[2 * i], folds[(2 * i) + 1]);
    }
    const VI above = hn::ConcatEven(DI(), folds[1], folds[0]);
    if (!TryAccumulate(above, hn::ConcatOdd(DI(), folds[1], folds[0]), measures + first)) return false;
  }
  return true;
}

// At least kLanes columns, each in a block of its own.
bool TryColumns(const float* in, size_t rows, size_t columns, Measures measures) {
  bool is_finite = true;
  ForEachPiece(columns, kLanes, [&](size_t first) HWY_ATTR {
    LaneExtremes lanes;
    HWY_UNROLL(1)
    for (size_t row = 0; row < rows; ++row) lanes.Add(in + (row * columns) + first);
    is_finite &= TryAccumulate(lanes.above(), lanes.below(), measures + first);
  });
  return is_finite;
}

// Looks for values that are not finite only in the results. Taking a value twice does no harm.
void Float32Extremes(const std::byte* values, const Runs& runs, Measures measures) {
  const auto* const in = reinterpret_cast<const float*>(values);
  bool is_done = true;
  if (runs.length == 1 && runs.count >= kLanes && (runs.lines == 1 || runs.line_step == 0)) {
    is_done = TryColumns(in, runs.lines, runs.count, measures);
  } else {
    const size_t at_once = runs.line_step == 0 ? 1 : runs.lines;
    for (size_t line = 0; line < runs.lines && is_done; line += at_once) {
      is_done = TryRuns(in + (line * runs.line_length()), runs, at_once * runs.count, measures);
    }
  }
  if (!is_done) Measure<Extremes, float>(values, runs, measures);
}

// Sums whole groups of 16 magnitudes in float32, a few hundred at a time, and in the same order on every target. Gives
// how many values it took: it stops short of a sum that is not finite.
HWY_INLINE size_t SumMagnitudes(const float* in, size_t run, double& total) {
  constexpr size_t kGroup = 16;
  constexpr size_t kAtOnce = 16 * kGroup;
  size_t done = 0;
  while (const size_t length = std::min(kAtOnce, (run - done) / kGroup * kGroup)) {
    VF sums[kGroup / kLanes];
    for (VF& sum : sums) sum = hn::Zero(DF());
    HWY_UNROLL(1)
    for (size_t i = done; i < done + length; i += kGroup) {
      PrefetchAhead<kGroup * sizeof(float)>(in + i);
      for (size_t v = 0; v < kGroup / kLanes; ++v) {
        sums[v] = hn::Add(sums[v], hn::Abs(hn::LoadU(DF(), in + i + (v * kLanes))));
      }
    }
    float lanes[kGroup];
    for (size_t v = 0; v < kGroup / kLanes; ++v) hn::StoreU(sums[v], DF(), lanes + (v * kLanes));
    const hn::Full128<float> d;
    const auto quarter = [&](size_t i) HWY_ATTR { return hn::LoadU(d, lanes + (4 * i)); };
    hn::StoreU(hn::Add(hn::Add(quarter(0), quarter(1)), hn::Add(quarter(2), quarter(3))), d, lanes);
    const float sum = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    if (HWY_UNLIKELY(!std::isfinite(sum))) break;
    total += sum;
    done += length;
  }
  return done;
}

void Float32Magnitudes(const std::byte* values, const Runs& runs, Measures measures) {
  if (runs.length == 1) return Measure<Magnitudes, float>(values, runs, measures);
  ForEachMeasuredRun(reinterpret_cast<const float*>(values), runs, measures,
                     [](const float* in, size_t length, Measures own) HWY_ATTR {
                       const size_t done = SumMagnitudes(in, length, *own.first);
                       *own.second += static_cast<double>(done);
                       if (done < length) MeasureRun<Magnitudes>(in + done, length - done, own);
                     });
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
      .float32_magnitudes = &Float32Magnitudes,
      .choose = &Choose,
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(ScaleKernels, ScaleTable)
#endif
