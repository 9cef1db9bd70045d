// Sine and cosine. Both are reduced to the sine of an angle of at most pi / 2 in size.
#if defined(LANEOPS_SIMD_MATH_SIN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_SIN_INL_H_
#undef LANEOPS_SIMD_MATH_SIN_INL_H_
#else
#define LANEOPS_SIMD_MATH_SIN_INL_H_
#endif

#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "hwy/highway.h"
#include "simd/math/basics-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::math {

// (sin(r) / r - 1) / r^2 as a function of r^2, for r^2 <= 2.472.
template <class T>
inline constexpr auto kSinSeries = Choose<T>(
    std::array{-0.166666597F, 0.00833306927F, -0.000198097696F, 2.60606043e-06F},
    std::array{-0.16666666666666666, 0.008333333333333207, -0.0001984126984121248, 2.755731921156933e-06,
               -2.5052106904380217e-08, 1.605894099803029e-10, -7.643019189135851e-13, 2.7214167350022464e-15});

// Pi as a sum. Below kModerateAngle, all parts but the last have exact products with the count of half turns.
template <class T>
inline constexpr auto kPiParts =
    Choose<T>(std::array{0x1.92p+1, 0x1.fb4p-11, 0x1.444p-23, 0x1.68cp-38, 0x1.1a6264p-53},
              std::array{0x1.921fb548p+1, -0x1.de973dc8p-30, -0x1.9d9cceb8p-61, -0x1.1fc8f8cbb5bf7p-92});
template <class T>
inline constexpr double kModerateAngle = Choose<T>(0x1.8p13, 0x1.8p23);

// 1 / pi in base 2^24, after four zeros.
inline constexpr int kDigitBits = 24;
inline constexpr int32_t kInversePiDigits[] = {
    0,        0,        0,        0,        0x517CC1, 0xB72722, 0x0A94FE, 0x13ABE8, 0xFA9A6E, 0xE06DB1, 0x4ACC9E,
    0x21C820, 0xFF28B1, 0xD5EF5D, 0xE2B0DB, 0x92371D, 0x2126E9, 0x700324, 0x977504, 0xE8C90E, 0x7F0EF5, 0x8E5894,
    0xD39F74, 0x411AFA, 0x975DA2, 0x4274CE, 0x38135A, 0x2FBF20, 0x9CC8EB, 0x1CC1A9, 0x9CFA4E, 0x422FC5, 0xDEFC94,
    0x1D8FFC, 0x4BFFEF, 0x02CC07, 0xF79788, 0xC5AD05, 0x368FB6, 0x9B3F67, 0x93E584, 0xDBA7A3, 0x1FB34F, 0x2FF516,
    0xBA93DD, 0x63F5F2, 0xF8BD9E, 0x839CFB, 0xC52949, 0x7535FD, 0xAFD88F, 0xC6AE84, 0x2B0198, 0x237E3D};

// Negates the lanes for which `shifted`, a count plus kShifter, is odd.
template <class V>
HWY_INLINE V NegateIfOdd(V v, V shifted) {
  return hn::Xor(v, FromBits<V>(hn::ShiftLeft<(8 * sizeof(hn::TFromV<V>)) - 1>(ToBits(shifted))));
}

// The Reduce functions give the small angle whose sine is sin(a + phase pi), for a >= 0 and a phase of 0 or 1/2.
// This one is Cody and Waite's.
template <class V>
HWY_INLINE V ReduceModerate(V a, V phase) {
  const V shifter = Splat<V>(kShifter<V>);
  const V shifted = hn::Add(Fma(a, Splat<V>(std::numbers::inv_pi), phase), shifter);
  const V half_turns = hn::Sub(hn::Sub(shifted, shifter), phase);
  HWY_UNROLL(5)
  for (const double part : kPiParts<hn::TFromV<V>>) a = Fnma(half_turns, Splat<V>(part), a);
  return NegateIfOdd(a, shifted);
}

// Payne and Hanek's, for doubles: a long multiplication by 1 / pi in base 2^24, from the column of the units down.
// The columns above it hold only whole turns.
template <class V>
HWY_INLINE V ReduceHuge(V a, V phase) {
  constexpr size_t kDigits = 4;
  constexpr size_t kColumns = 8;
  constexpr double kBase = 1 << kDigitBits;
  const hn::DFromV<V> d;
  const hn::Rebind<int32_t, decltype(d)> d_index;

  // Dividing by base^place leaves one digit before the point. Other lanes are kept within the table.
  a = AtLeast(a, 1);
  const auto biased = hn::DemoteTo(d_index, hn::ShiftRight<kFractionBits<V>>(ToBits(Magnitude(a))));
  const V exponent = hn::Sub(hn::PromoteTo(d, biased), Splat<V>(kExponentBias<V> - 0.5));
  const V place = hn::Floor(hn::Mul(exponent, Splat<V>(1.0 / kDigitBits)));
  const V shift = Fma(place, Splat<V>(kDigitBits), Splat<V>(kShifter<V>));
  V rest = FromBits<V>(hn::Sub(ToBits(a), hn::ShiftLeft<kFractionBits<V>>(ToBits(shift))));

  const auto index = hn::DemoteTo(d_index, place);
  V digits[kDigits];
  for (V& digit : digits) {
    digit = hn::Floor(rest);
    rest = hn::Mul(hn::Sub(rest, digit), Splat<V>(kBase));
  }

  V window[kDigits] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  Extended<V> fraction = {phase, hn::Zero(d)};
  V shifted = Splat<V>(kShifter<V>);
  double weight = 1;
  HWY_UNROLL(1)
  for (size_t step = 0; step < kDigits - 1 + kColumns; ++step) {
    for (size_t i = kDigits - 1; i > 0; --i) window[i] = window[i - 1];
    window[0] = hn::PromoteTo(d, hn::GatherIndex(d_index, kInversePiDigits + step, index));
    if (step < kDigits - 1) continue;
    V column = hn::Zero(d);
    for (size_t i = 0; i < kDigits; ++i) column = Fma(digits[i], window[i], column);
    fraction = Plus(fraction, hn::Mul(column, hn::Set(d, weight)));
    const V whole = hn::Round(fraction.high);
    fraction.high = hn::Sub(fraction.high, whole);
    shifted = hn::Add(shifted, whole);
    weight /= kBase;
  }
  const V pi = Splat<V>(std::numbers::pi);
  return NegateIfOdd(Fma(fraction.high, pi, hn::Mul(fraction.low, pi)), shifted);
}

// For any a. Floats are reduced as doubles.
template <class V>
HWY_NOINLINE V ReduceAny(V a, V phase) {
  const hn::DFromV<V> d;
  if constexpr (sizeof(hn::TFromV<V>) == sizeof(double)) {
    // An infinity or a NaN comes out of ReduceModerate as NaN.
    const auto is_huge = hn::And(hn::Ge(a, Splat<V>(kModerateAngle<double>)), hn::Lt(a, Splat<V>(kInfinity)));
    const V moderate = ReduceModerate(a, phase);
    return hn::AllFalse(d, is_huge) ? moderate : hn::IfThenElse(is_huge, ReduceHuge(a, phase), moderate);
  } else {
    const hn::RepartitionToWide<decltype(d)> wide;
    const hn::Half<decltype(d)> half;
    const auto wide_phase = hn::PromoteLowerTo(wide, phase);
    return hn::Combine(d, hn::DemoteTo(half, ReduceAny(hn::PromoteUpperTo(wide, a), wide_phase)),
                       hn::DemoteTo(half, ReduceAny(hn::PromoteLowerTo(wide, a), wide_phase)));
  }
}

template <class V>
HWY_INLINE V SinWithPhase(V a, V phase) {
  using T = hn::TFromV<V>;
  const auto is_large = hn::Ge(a, Splat<V>(kModerateAngle<T>));
  V r = ReduceModerate(a, phase);
  if (HWY_UNLIKELY(!hn::AllFalse(hn::DFromV<V>(), is_large))) r = hn::IfThenElse(is_large, ReduceAny(a, phase), r);
  const V square = hn::Mul(r, r);
  return Fma(hn::Mul(r, square), Horner<0, 1>(square, kSinSeries<T>), r);
}

template <class V>
HWY_INLINE V Sin(V x) {
  return hn::Xor(SinWithPhase(Magnitude(x), hn::Zero(hn::DFromV<V>())), hn::And(x, Splat<V>(-0.0)));
}

template <class V>
HWY_INLINE V Cos(V x) {
  return SinWithPhase(Magnitude(x), Splat<V>(0.5));
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
