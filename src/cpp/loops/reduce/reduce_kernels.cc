#include "loops/reduce/reduce_kernels.h"

#include <cstddef>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loops/reduce/reduce_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/fold-inl.h"
#include "simd/map-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

constexpr float kOverflowScale = 0x1p-64F;

template <class T, bool kScaled>
struct SumOp {
  using Lane = T;

  template <class V>
  HWY_INLINE V Prepare(V values) const {
    return kScaled ? hn::Mul(values, hn::Set(hn::DFromV<V>(), T{kOverflowScale})) : values;
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    return hn::Add(a, b);
  }
};

// The bits of magnitudes order as integers do. One is added to the exponent, which wraps infinities and NaNs round to
// below every finite value; the unwanted sign lands there too.
template <class T>
struct PeakOp {
  using Lane = hwy::MakeSigned<T>;
  static constexpr Lane kExponentUnit = Lane{1} << hwy::MantissaBits<T>();

  explicit PeakOp(Side side)
      : mask(side == Side::kBoth ? hwy::LimitsMax<Lane>() : Lane{-1}),
        bias(side == Side::kNegative ? hwy::LimitsMin<Lane>() + kExponentUnit : kExponentUnit) {}

  template <class V>
  HWY_INLINE V Prepare(V bits) const {
    const hn::DFromV<V> d;
    return hn::Add(hn::And(bits, hn::Set(d, mask)), hn::Set(d, bias));
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    // Highway takes a 64-bit maximum lane by lane in WebAssembly.
    return HWY_ARCH_WASM && sizeof(T) == 8 ? hn::IfThenElse(hn::Gt(a, b), a, b) : hn::Max(a, b);
  }

  template <class D>
  static HWY_INLINE hn::Vec<D> Magnitudes(D d, const void* peaks, size_t i) {
    const hn::RebindToSigned<D> d_bits;
    const auto unit = Constant(d_bits, kExponentUnit);
    return hn::BitCast(d, hn::Sub(hn::Max(hn::LoadU(d_bits, static_cast<const Lane*>(peaks) + i), unit), unit));
  }

  Lane mask;
  Lane bias;
};

template <class T, bool kScaled>
void Sum(const void* in, const FoldBlock& block, void* sums) {
  Folder<SumOp<T, kScaled>>::Fold({}, in, block, sums);
}

// Knuth's two-sum finds what the addition lost, and Dekker's moves as much of that as fits back into `high`.
template <class T>
void AddSums(const void* sums, size_t count, void* high, void* low) {
  const hn::ScalableTag<T> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<T>) {
    const auto a = hn::LoadU(d, static_cast<T*>(high) + i);
    const auto b = hn::LoadU(d, static_cast<const T*>(sums) + i);
    const auto sum = hn::Add(a, b);
    const auto b_part = hn::Sub(sum, a);
    const auto lost = hn::Add(hn::Sub(a, hn::Sub(sum, b_part)), hn::Sub(b, b_part));
    // An infinite sum has lost nothing, whatever the NaN that was just computed says.
    const auto is_finite = hn::Lt(hn::Abs(sum), hn::Inf(d));
    const auto rest = hn::IfThenElseZero(is_finite, hn::Add(lost, hn::LoadU(d, static_cast<T*>(low) + i)));
    const auto total = hn::Add(sum, rest);
    hn::StoreU(total, d, static_cast<T*>(high) + i);
    hn::StoreU(hn::Sub(rest, hn::Sub(total, sum)), d, static_cast<T*>(low) + i);
  }
}

template <class T>
bool Divide(const void* sums, size_t count, double length, void* means) {
  const hn::ScalableTag<T> d;
  const auto divisor = hn::Set(d, static_cast<T>(length));
  auto earlier = hn::Zero(d);  // NaN wherever a mean was not finite, since only then is x - x not 0
  auto latest = hn::Zero(d);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i < count; i += kLanesOf<T>) {
    const auto mean = hn::Div(hn::LoadU(d, static_cast<const T*>(sums) + i), divisor);
    hn::StoreU(mean, d, static_cast<T*>(means) + i);
    earlier = hn::Or(earlier, latest);
    latest = hn::Sub(mean, mean);
  }
  const auto in_use = hn::FirstN(d, count + kLanesOf<T> - i);
  return hn::AllFalse(d, hn::IsNaN(hn::Or(earlier, hn::IfThenElseZero(in_use, latest))));
}

template <class T>
void DivideScaled(const void* sums, size_t count, double length, void* means) {
  const hn::ScalableTag<T> d;
  // Rounding may take the mean of the largest numbers just past them.
  const auto largest = hn::Set(d, std::numeric_limits<T>::max() * kOverflowScale);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<T>) {
    auto mean = hn::Div(hn::LoadU(d, static_cast<const T*>(sums) + i), hn::Set(d, static_cast<T>(length)));
    mean = hn::IfThenElse(hn::IsFinite(mean), hn::Clamp(mean, hn::Neg(largest), largest), mean);
    mean = hn::Mul(mean, hn::Set(d, T{1 / kOverflowScale}));
    const auto unscaled = hn::LoadU(d, static_cast<T*>(means) + i);
    hn::StoreU(hn::IfThenElse(hn::IsFinite(unscaled), unscaled, mean), d, static_cast<T*>(means) + i);
  }
}

template <class T>
void Peak(const void* in, const FoldBlock& block, Side side, void* peaks) {
  Folder<PeakOp<T>>::Fold(PeakOp<T>(side), in, block, peaks);
}

template <class T>
void AddPeaks(const void* peaks, size_t count, void* total) {
  using Lane = PeakOp<T>::Lane;
  const hn::ScalableTag<Lane> d;
  auto* const to = static_cast<Lane*>(total);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<Lane>) {
    hn::StoreU(PeakOp<T>::Combine(hn::LoadU(d, to + i), hn::LoadU(d, static_cast<const Lane*>(peaks) + i)), d, to + i);
  }
}

template <class T>
void Calibrate(const void* above, const void* below, size_t count, CodeRange codes, float* scales,
               int32_t* zero_points) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<float, decltype(d)> d_scale;
  const hn::Rebind<uint32_t, decltype(d)> d_code;
  const hn::RebindToUnsigned<decltype(d)> d_bits;
  const auto magnitudes = [&](const void* peaks, size_t i) HWY_ATTR {
    const auto values = PeakOp<T>::Magnitudes(hn::Rebind<T, decltype(d)>(), peaks, i);
    if constexpr (sizeof(T) == sizeof(double)) {
      return values;
    } else {
      return hn::PromoteTo(d, values);
    }
  };
  const auto steps = hn::Set(d, codes.steps);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<double>) {
    const auto depth = magnitudes(below, i);
    const auto range = hn::Add(magnitudes(above, i), depth);
    const auto step = hn::Clamp(hn::Div(range, steps), Constant(d, std::numeric_limits<float>::min()),
                                Constant(d, std::numeric_limits<float>::max()));
    const auto scale = hn::DemoteTo(d_scale, hn::IfThenElse(hn::Eq(range, hn::Zero(d)), Constant(d, 1.0), step));
    hn::StoreU(scale, d_scale, scales + i);
    if (zero_points == nullptr) continue;
    const auto codes_below = hn::Min(hn::Div(depth, hn::PromoteTo(d, scale)), steps);
    const auto rounded = hn::BitCast(d_bits, hn::Add(codes_below, hn::Set(d, kIntegerShifter + codes.lowest)));
    hn::StoreU(hn::TruncateTo(d_code, rounded), d_code, reinterpret_cast<uint32_t*>(zero_points) + i);
  }
}

template <class T>
constexpr ReduceKernelsOfType kKernelsOf = {
    .sum = &Sum<T, false>,
    .sum_scaled = &Sum<T, true>,
    .add_sums = &AddSums<T>,
    .divide = &Divide<T>,
    .divide_scaled = &DivideScaled<T>,
    .peak = &Peak<T>,
    .add_peaks = &AddPeaks<T>,
    .calibrate = &Calibrate<T>,
};

}  // namespace

const ReduceKernels* ReduceTable() {
  static constexpr ReduceKernels kTable = {.float32 = kKernelsOf<float>, .float64 = kKernelsOf<double>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(ReduceKernels, ReduceTable)
#endif
