// The logarithm of 2^n (1 + f), as n ln 2 + 2 atanh(s) with s = f / (2 + f).
#if defined(LANEOPS_SIMD_MATH_LOG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_LOG_INL_H_
#undef LANEOPS_SIMD_MATH_LOG_INL_H_
#else
#define LANEOPS_SIMD_MATH_LOG_INL_H_
#endif

#include <array>
#include <limits>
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

// For any x. Where the logarithm is not finite, n is that logarithm.
template <class V>
HWY_INLINE LogParts<V> SplitForLog(V x) {
  const hn::DFromV<V> d;
  const auto is_finite = hn::Lt(x, Splat<V>(kInfinity));
  const auto is_large = hn::Ge(x, Splat<V>(Limits<V>::min()));
  V excess = hn::Zero(d);
  if (HWY_UNLIKELY(!hn::AllTrue(d, hn::And(is_finite, is_large)))) {
    excess = hn::IfThenElse(is_finite, hn::IfThenZeroElse(is_large, Splat<V>(kFractionBits<V>)), hn::Neg(x));
    excess = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), Splat<V>(kInfinity), excess);
    excess = hn::IfThenElse(hn::Lt(x, hn::Zero(d)), Splat<V>(Limits<V>::quiet_NaN()), excess);
    x = hn::IfThenElse(is_large, x, hn::Mul(x, Splat<V>(1 / Limits<V>::epsilon())));
  }
  return SplitNormal(x, excess);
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
  return LogOfParts<hn::TFromV<V>>(SplitForLog(x));
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
