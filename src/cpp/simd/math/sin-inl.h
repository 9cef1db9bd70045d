// Sine and cosine. An angle is reduced to a count of quarter turns and a rest of at most pi / 4 in size.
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

// (sin(r) / r - 1) / r^2 and (cos(r) - 1) / r^2 as functions of r^2, for r^2 <= 0.62.
template <class T>
inline constexpr auto kSinSeries =
    Choose<T>(std::array{-0.166666538F, 0.00833210628F, -0.000195078828F},
              std::array{-0.1666666666666663, 0.008333333333321837, -0.00019841269829354107, 2.7557313536589754e-06,
                         -2.5050734042036834e-08, 1.5895411045408244e-10});
template <class T>
inline constexpr auto kCosSeries =
    Choose<T>(std::array{-0.5F, 0.0416666456F, -0.00138873083F, 2.44320927e-05F},
              std::array{-0.5, 0.04166666666666659, -0.0013888888888872186, 2.48015872882954e-05,
                         -2.755731401512854e-07, 2.087567808599637e-09, -1.1357336797591109e-11});

// Pi as a sum. Below kModerateAngle, all parts but the last have exact products with the count of quarter turns.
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

template <class V>
struct Angle {
  V rest;
  V quarters;  // plus kShifter; only the last two bits count
};

// Cody and Waite's reduction. Like the others, it is for a >= 0.
template <class V>
HWY_INLINE Angle<V> ReduceModerate(V a) {
  const V shifter = Splat<V>(kShifter<V>);
  const V shifted = Fma(a, Splat<V>(2 * std::numbers::inv_pi), shifter);
  const V quarters = hn::Sub(shifted, shifter);
  HWY_UNROLL(5)
  for (const double part : kPiParts<hn::TFromV<V>>) a = Fnma(quarters, Splat<V>(part / 2), a);
  return {a, shifted};
}

// Payne and Hanek's, for doubles: a long multiplication by 1 / pi in base 2^24, from the column of the units down.
// The columns above it hold only whole turns.
template <class V>
HWY_INLINE Angle<V> ReduceHuge(V a) {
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
  Extended<V> fraction = {hn::Zero(d), hn::Zero(d)};
  V shifted = Splat<V>(kShifter<V>);
  double weight = 2;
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
  const V quarter = Splat<V>(std::numbers::pi / 2);
  return {Fma(fraction.high, quarter, hn::Mul(fraction.low, quarter)), shifted};
}

template <class M, class V>
HWY_INLINE Angle<V> Either(M mask, Angle<V> yes, Angle<V> no) {
  return {hn::IfThenElse(mask, yes.rest, no.rest), hn::IfThenElse(mask, yes.quarters, no.quarters)};
}

// Floats are reduced as doubles.
template <class V>
HWY_NOINLINE void ReduceAny(V a, Angle<V>& angle) {
  const hn::DFromV<V> d;
  if constexpr (sizeof(hn::TFromV<V>) == sizeof(double)) {
    // An infinity or a NaN comes out of ReduceModerate as NaN.
    const auto is_huge = hn::And(hn::Ge(a, Splat<V>(kModerateAngle<double>)), hn::Lt(a, Splat<V>(kInfinity)));
    angle = ReduceModerate(a);
    if (!hn::AllFalse(d, is_huge)) angle = Either(is_huge, ReduceHuge(a), angle);
  } else {
    const hn::RepartitionToWide<decltype(d)> wide;
    const hn::Half<decltype(d)> half;
    Angle<hn::Vec<decltype(wide)>> lower;
    Angle<hn::Vec<decltype(wide)>> upper;
    ReduceAny(hn::PromoteLowerTo(wide, a), lower);
    ReduceAny(hn::PromoteUpperTo(wide, a), upper);
    angle = {hn::Combine(d, hn::DemoteTo(half, upper.rest), hn::DemoteTo(half, lower.rest)),
             hn::ConcatEven(d, hn::BitCast(d, upper.quarters), hn::BitCast(d, lower.quarters))};
  }
}

// The sine of the angle, or of the angle plus pi / 2.
template <bool kAddsQuarter, class V>
HWY_INLINE V SinOfReduced(Angle<V> angle) {
  using T = hn::TFromV<V>;
  constexpr int kSignBit = (8 * sizeof(T)) - 1;
  const hn::DFromV<V> d;
  const V square = hn::Mul(angle.rest, angle.rest);
  const V sin = Fma(hn::Mul(angle.rest, square), Horner<0, 1>(square, kSinSeries<T>), angle.rest);
  const V cos = Fma(square, Horner<0, 1>(square, kCosSeries<T>), Splat<V>(1));

  const Bits<V> one = Constant(hn::DFromV<Bits<V>>(), 1);
  const Bits<V> quarters = kAddsQuarter ? hn::Add(ToBits(angle.quarters), one) : ToBits(angle.quarters);
  const V sign = hn::And(FromBits<V>(hn::ShiftLeft<kSignBit - 1>(quarters)), Splat<V>(-0.0));
  return hn::Xor(hn::IfThenElse(hn::RebindMask(d, hn::TestBit(quarters, one)), cos, sin), sign);
}

template <bool kAddsQuarter, class V>
HWY_INLINE V SinOfMagnitude(V x) {
  const V a = Magnitude(x);
  const V sin = SinOfReduced<kAddsQuarter>(ReduceModerate(a));
  const auto is_large = hn::Ge(a, Splat<V>(kModerateAngle<hn::TFromV<V>>));
  if (HWY_LIKELY(hn::AllFalse(hn::DFromV<V>(), is_large))) return sin;
  Angle<V> angle;
  ReduceAny(a, angle);
  return hn::IfThenElse(is_large, SinOfReduced<kAddsQuarter>(angle), sin);
}

template <class V>
HWY_INLINE V Sin(V x) {
  const V sign = hn::And(x, Splat<V>(-0.0));
  return hn::Xor(SinOfMagnitude<false>(x), sign);
}

template <class V>
HWY_INLINE V Cos(V x) {
  return SinOfMagnitude<true>(x);
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
