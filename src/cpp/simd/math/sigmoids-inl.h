// The S-shaped functions, and the activations that gate x with one.
#if defined(LANEOPS_SIMD_MATH_SIGMOIDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_SIGMOIDS_INL_H_
#undef LANEOPS_SIMD_MATH_SIGMOIDS_INL_H_
#else
#define LANEOPS_SIMD_MATH_SIGMOIDS_INL_H_
#endif

#include <array>
#include <numbers>

#include "hwy/highway.h"
#include "simd/math/exp-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::math {

template <class V>
HWY_INLINE V Tanh(V x) {
  constexpr double kSaturated = 20;
  const V a = AtMost(Magnitude(x), kSaturated);
  const V e = Expm1InRange(hn::Add(a, a));
  return OrSignOf(hn::Div(e, hn::Add(e, Splat<V>(2))), x);
}

// Only e^-|x| is taken, so that the far left keeps its digits down to the subnormals.
template <class V>
HWY_INLINE V Sigmoid(V x) {
  const V one = Splat<V>(1);
  const V e = ExpInRange<2, hn::TFromV<V>>(AtLeast(hn::Or(x, Splat<V>(-0.0)), -kExpExtreme<V>));
  const V one_if_right = hn::IfThenElseZero(hn::Ge(x, hn::Zero(hn::DFromV<V>())), one);
  return hn::Div(hn::Max(one_if_right, e), hn::Add(e, one));
}

// x / (1 + e^y). The exponential may overflow: the result is then 0, even if x is -infinity.
template <class V>
HWY_INLINE V Gated(V x, V y) {
  const V e = ExpOfNonPositive(AtMost(y, std::numbers::ln2 - kExpSubnormal<V>));
  return hn::Div(AtLeast(x, Limits<V>::lowest()), hn::Add(e, Splat<V>(1)));
}

template <class V>
HWY_INLINE V Silu(V x) {
  return Gated(x, hn::Xor(x, Splat<V>(-0.0)));
}

// x (1 + tanh u) / 2 is x / (1 + e^-2u).
template <class V>
HWY_INLINE V TanhGelu(V x) {
  constexpr double kLinear = -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return Gated(x, hn::Mul(x, Polynomial(hn::Mul(x, x), std::array{kLinear, 0.044715 * kLinear})));
}

// From here on, erf rounds to 1.
template <class T>
inline constexpr double kErfSaturated = Choose<T>(4, 6);

// -ln(erfc a) / a - 1, for a from 0 to kErfSaturated.
template <class T>
inline constexpr auto kErfcSeries = Choose<T>(
    std::array{0.128379211F, 0.63661623F, 0.102817252F, -0.0193322655F, 0.000223073483F, 0.00123794808F,
               -0.000375822478F, 3.99747514e-05F},
    std::array{0.12837916709551256,     0.6366197723675898,      0.10277260330135721,     -0.01912844699379787,
               -0.0002091948471982115,  0.0016962076289772793,   -0.0005901322604947841,  2.5903995848632922e-05,
               6.442158026543942e-05,   -2.9577516770577185e-05, 3.172054039435667e-06,   3.130562757322262e-06,
               -2.0352829690167575e-06, 5.694334625032671e-07,   -1.1109570699468686e-08, -6.597018295238843e-08,
               3.465843488725497e-08,   -1.0791142975771939e-08, 2.3637984767021727e-09,  -3.765204802349666e-10,
               4.306138818987944e-11,   -3.3671095629261187e-12, 1.615854291122859e-13,   -3.593529858428835e-15});

// ln(erfc a), accurate enough for 1 - erfc a.
template <class V>
HWY_INLINE V LogErfc(V a) {
  return Fnma(a, Polynomial(a, kErfcSeries<hn::TFromV<V>>), hn::Xor(a, Splat<V>(-0.0)));
}

template <class V>
HWY_INLINE V Erf(V x) {
  const V a = AtMost(Magnitude(x), kErfSaturated<hn::TFromV<V>>);
  return OrSignOf(Magnitude(Expm1InRange(LogErfc(a))), x);
}

// max(x, 0) - |x| erfc(|x| / sqrt 2) / 2. Where erf is saturated the second term is masked out, whatever it came to.
template <class V>
HWY_INLINE V Gelu(V x) {
  using T = hn::TFromV<V>;
  const V a = hn::Mul(Magnitude(x), Splat<V>(std::numbers::sqrt2 / 2));
  const V tail = hn::Mul(hn::Mul(Magnitude(x), Splat<V>(0.5)), ExpInRange<1, T>(LogErfc(a)));
  return hn::Sub(AtLeast(x, 0), hn::IfThenElseZero(hn::Lt(a, Splat<V>(kErfSaturated<T>)), tail));
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
