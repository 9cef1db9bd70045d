// The logarithm of 2^n (1 + f), as n ln 2 + 2 atanh(s) with s = f / (2 + f).
#if defined(LANEOPS_SIMD_MATH_LOG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_LOG_INL_H_
#undef LANEOPS_SIMD_MATH_LOG_INL_H_
#else
#define LANEOPS_SIMD_MATH_LOG_INL_H_
#endif

#include <array>
#include <numbers>

#include "hwy/highway.h"
#include "simd/math/basics-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::math {

// (2 atanh(s) / s - 2) / s^2 as a function of s^2, for s^2 <= 0.02944.
template <class T>
inline constexpr auto kAtanhSeries =
    Choose<T>(std::array{0.666666627F, 0.400009751F, 0.284984887F, 0.242861062F},
              std::array{0.6666666666666734, 0.39999999999416946, 0.28571428741929683, 0.22222198616647226,
                         0.18183562215463292, 0.15314101330818536, 0.14795469922268412});

// x = 2^n (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
template <class V>
struct LogParts {
  V n;
  V f;
};

// For a positive normal x. `excess` is taken off n.
template <class V>
HWY_INLINE LogParts<V> SplitNormal(V x, V excess) {
  constexpr double kUnitDigit = 1 / Limits<V>::epsilon();
  const V one = Splat<V>(1);
  const Bits<V> lowest = ToBits(Splat<V>(std::numbers::sqrt2 / 2));
  const Bits<V> raised = hn::Add(ToBits(x), Hoisted(hn::Sub(ToBits(one), lowest)));
  const Bits<V> fraction = hn::And(raised, Constant(hn::DFromV<Bits<V>>(), hwy::MantissaMask<hn::TFromV<V>>()));
  const V exponent = hn::Or(FromBits<V>(hn::ShiftRight<kFractionBits<V>>(raised)), Splat<V>(kUnitDigit));
  return {hn::Sub(exponent, hn::Add(excess, Splat<V>(kUnitDigit + kExponentBias<V>))),
          hn::Sub(FromBits<V>(hn::Add(fraction, lowest)), one)};
}

// For a positive finite x.
template <class V>
HWY_INLINE LogParts<V> SplitPositive(V x) {
  const auto is_subnormal = hn::Lt(x, Splat<V>(Limits<V>::min()));
  return SplitNormal(hn::IfThenElse(is_subnormal, hn::Mul(x, Splat<V>(1 / Limits<V>::epsilon())), x),
                     hn::IfThenElseZero(is_subnormal, Splat<V>(kFractionBits<V>)));
}

// To the precision of T, and ten bits more if the lanes are wider. 2 s is taken as f - s f, since f is exact.
template <class T, class V>
HWY_INLINE V LogOfParts(LogParts<V> x) {
  const V s = hn::Div(x.f, hn::Add(x.f, Splat<V>(2)));
  const V square = hn::Mul(s, s);
  const V log_of_fraction = Fnma(s, Fnma(square, Polynomial(square, kAtanhSeries<T>), x.f), x.f);
  return Fma(x.n, Splat<V>(std::numbers::ln2), log_of_fraction);
}

template <class V>
HWY_INLINE V Log(V x) {
  using T = hn::TFromV<V>;
  const hn::DFromV<V> d;
  const V zero = hn::Zero(d);
  const V log = LogOfParts<T>(SplitNormal(x, zero));
  const auto is_finite = hn::Lt(x, Splat<V>(kInfinity));
  if (HWY_LIKELY(hn::AllTrue(d, hn::And(is_finite, hn::Ge(x, Splat<V>(Limits<V>::min())))))) return log;

  // The root is NaN or infinite where the logarithm is.
  const V special = hn::IfThenElse(hn::Eq(x, zero), Splat<V>(-kInfinity), hn::Sqrt(x));
  return hn::IfThenElse(hn::And(is_finite, hn::Gt(x, zero)), LogOfParts<T>(SplitPositive(x)), special);
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
