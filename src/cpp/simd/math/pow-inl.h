// x^y as e^(y ln x). The exponential magnifies the logarithm's error several hundred times, so that is taken with more
// digits than the result has. A power that the dtype can hold exactly comes out exact.
#if defined(LANEOPS_SIMD_MATH_POW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_POW_INL_H_
#undef LANEOPS_SIMD_MATH_POW_INL_H_
#else
#define LANEOPS_SIMD_MATH_POW_INL_H_
#endif

#include <array>
#include <cstdint>

#include "hwy/highway.h"
#include "simd/math/exp-inl.h"
#include "simd/math/log-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::math {

// The first kDigits bits of a double. Products of such are exact, without a fused multiply-add.
template <int kDigits, class V>
HWY_INLINE V Leading(V v) {
  return hn::And(v, FromBits<V>(Constant(hn::DFromV<Bits<V>>(), ~uint64_t{0} << (Limits<V>::digits - kDigits))));
}

// (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5 as a function of s^2, for s^2 <= 0.02944.
inline constexpr std::array kAtanhTail = {0.4000000000000225,  0.28571428570102125, 0.22222222519489665,
                                          0.18181784403260537, 0.15386755742137706, 0.1325685311069068,
                                          0.13196014695249186};

// To about 64 bits, of which `high` has 26. The first two terms of the series are exact for the leading bits of s.
template <class V>
HWY_INLINE Extended<V> ExtendedLog(LogParts<V> x) {
  constexpr double kTwoThirdsHigh = 171.0 / 256;
  constexpr double kTwoThirdsLow = -1.0 / 768;
  const V inverse = hn::Div(Splat<V>(1), hn::Add(x.f, Splat<V>(2)));
  const V s_high = Leading<15>(hn::Mul(x.f, inverse));
  const V f_high = Leading<26>(x.f);
  const V twice = hn::Add(s_high, s_high);
  const V s_low = hn::Mul(Fnma(s_high, hn::Sub(x.f, f_high), Fnma(s_high, f_high, hn::Sub(x.f, twice))), inverse);
  const V s = hn::Add(s_high, s_low);
  const V square = hn::Mul(s, s);
  const V cube_high = hn::Mul(hn::Mul(s_high, s_high), s_high);
  const V cube_low = hn::Mul(s_low, Fma(s_high, hn::Add(s, s_high), square));

  V low = hn::Mul(hn::Mul(hn::Mul(square, square), s), Polynomial(square, kAtanhTail));
  low = Fma(cube_high, Splat<V>(kTwoThirdsLow), Fma(cube_low, Splat<V>(2.0 / 3), low));
  low = hn::Add(low, Fma(x.n, Splat<V>(kLn2Low<double>), hn::Add(s_low, s_low)));
  const Extended<V> sum =
      Plus(Plus({hn::Mul(x.n, Splat<V>(kLn2High<double>)), low}, twice), hn::Mul(cube_high, Splat<V>(kTwoThirdsHigh)));
  const V high = Leading<26>(hn::Add(sum.high, sum.low));
  return {high, hn::Add(hn::Sub(sum.high, high), sum.low)};
}

template <class V>
HWY_INLINE V ExtendedExp(Extended<V> x) {
  const V high = AtLeast(AtMost(x.high, kExpExtreme<V> + 1), -kExpExtreme<V> - 1);
  const V low = hn::IfThenElseZero(hn::Eq(high, x.high), x.low);
  const Binade<V, 2> binade(high);
  const V r_high = binade.HighRest(high);
  const V r_low = Fnma(binade.n, Splat<V>(kLn2Low<double>), low);
  const V r = hn::Add(r_high, r_low);
  const Extended<V> sum = Plus({Splat<V>(1), Fma(Polynomial(r, kExpSeries<double>), hn::Mul(r, r), r_low)}, r_high);
  return binade.Scale(hn::Add(sum.high, sum.low));
}

// For a positive x and a y that are both finite.
template <class V>
HWY_INLINE V OrdinaryPow(V x, V y) {
  const hn::DFromV<V> d;
  if constexpr (sizeof(hn::TFromV<V>) == sizeof(double)) {
    const Extended<V> log = ExtendedLog(SplitPositive(x));
    const V y_high = Leading<26>(y);
    return ExtendedExp<V>({hn::Mul(y_high, log.high), Fma(hn::Sub(y, y_high), log.high, hn::Mul(y, log.low))});
  } else {
    const hn::RepartitionToWide<decltype(d)> wide;
    const hn::Half<decltype(d)> half;
    const auto power = [&](auto base, auto exponent) HWY_ATTR {
      const auto log = hn::Mul(exponent, LogOfParts<float>(SplitNormal(base, hn::Zero(wide))));
      return hn::DemoteTo(half, ExpInRange<1, float>(AtLeast(AtMost(log, kExpExtreme<V> + 1), -kExpExtreme<V> - 1)));
    };
    return hn::Combine(d, power(hn::PromoteUpperTo(wide, x), hn::PromoteUpperTo(wide, y)),
                       power(hn::PromoteLowerTo(wide, x), hn::PromoteLowerTo(wide, y)));
  }
}

// With C99's special values. Vectors of floats must have two lanes or more.
template <class V>
HWY_INLINE V Pow(V x, V y) {
  const hn::DFromV<V> d;
  const V zero = hn::Zero(d);
  const V infinity = Splat<V>(kInfinity);
  const V size = Magnitude(x);
  const auto is_finite = hn::And(hn::Lt(size, infinity), hn::Lt(Magnitude(y), infinity));
  V power = OrdinaryPow(size, y);
  if (HWY_LIKELY(hn::AllTrue(d, hn::And(is_finite, hn::Gt(x, zero))))) return power;

  // This has the sign of y ln|x|, and is NaN or 0 where the result is NaN or 1.
  const V one = Splat<V>(1);
  const V growth = hn::Mul(hn::Sub(size, one), y);
  const V limit = hn::IfThenZeroElse(hn::Lt(growth, zero), hn::Mul(growth, infinity));
  const auto is_ordinary = hn::And(is_finite, hn::Gt(size, zero));
  power = hn::IfThenElse(is_ordinary, power, limit);

  const V half_y = hn::Mul(y, Splat<V>(0.5));
  const auto is_whole = hn::Eq(hn::Floor(y), y);
  const auto is_odd = hn::And(is_whole, hn::Lt(hn::Floor(half_y), half_y));
  power = hn::IfThenElse(hn::AndNot(is_whole, hn::And(is_ordinary, hn::Lt(x, zero))), Splat<V>(Limits<V>::quiet_NaN()),
                         power);
  const auto is_one = hn::Or(hn::Or(hn::Eq(y, zero), hn::Eq(x, one)), hn::And(hn::Eq(size, one), is_whole));
  return OrSignOf(hn::IfThenElse(is_one, one, power), hn::IfThenElseZero(is_odd, x));
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
