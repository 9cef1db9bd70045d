// Functions of complex numbers. But for Abs, their errors are relative to the size of the whole result, or to 1 in Log,
// and they do not have all of C99's special values.
#if defined(LANEOPS_SIMD_MATH_COMPLEX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_COMPLEX_INL_H_
#undef LANEOPS_SIMD_MATH_COMPLEX_INL_H_
#else
#define LANEOPS_SIMD_MATH_COMPLEX_INL_H_
#endif

#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"
#include "simd/math/log-inl.h"
#include "simd/math/sigmoids-inl.h"
#include "simd/math/sin-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::math {

// |z| as the product of a power of two and a number near 1, so that no square overflows or vanishes.
template <class V>
struct Modulus {
  HWY_INLINE explicit Modulus(Complex<V> z) {
    const V infinity = Splat<V>(kInfinity);
    const V binade = hn::Max(hn::And(z.re, infinity), hn::And(z.im, infinity));
    scale = AtLeast(AtMost(binade, 1 / Limits<V>::min()), Limits<V>::min());
    const V inverse = FromBits<V>(hn::Sub(hn::ShiftLeft<1>(ToBits(Splat<V>(1))), ToBits(scale)));
    scaled = {hn::Mul(z.re, inverse), hn::Mul(z.im, inverse)};
    // An infinite part wins even over a NaN.
    const auto is_infinite = hn::Or(hn::Eq(Magnitude(z.re), infinity), hn::Eq(Magnitude(z.im), infinity));
    square =
        hn::IfThenElse(is_infinite, infinity, hn::Add(hn::Mul(scaled.re, scaled.re), hn::Mul(scaled.im, scaled.im)));
  }

  V scale;
  Complex<V> scaled;  // z / scale
  V square;           // of the modulus of `scaled`
};

template <class V>
HWY_INLINE V Abs(Complex<V> z) {
  const Modulus<V> modulus(z);
  return hn::Mul(hn::Sqrt(modulus.square), modulus.scale);
}

template <class V>
HWY_INLINE Complex<V> Sign(Complex<V> z) {
  const Modulus<V> modulus(z);
  const V size = hn::Sqrt(AtLeast(modulus.square, Limits<V>::min()));
  return {hn::Div(modulus.scaled.re, size), hn::Div(modulus.scaled.im, size)};
}

template <class V>
HWY_INLINE Complex<V> Reciprocal(Complex<V> z) {
  const Modulus<V> modulus(z);
  const V infinity = Splat<V>(kInfinity);
  const auto divided = [&](V part) HWY_ATTR {
    return hn::IfThenZeroElse(hn::Eq(modulus.square, infinity), hn::Div(hn::Div(part, modulus.square), modulus.scale));
  };
  const auto is_zero = hn::Eq(modulus.square, hn::Zero(hn::DFromV<V>()));
  return {hn::IfThenElse(is_zero, OrSignOf(infinity, z.re), divided(modulus.scaled.re)),
          divided(hn::Neg(modulus.scaled.im))};
}

// factor * root^2, which is 0 if the factor is, and overflows only if it must.
template <class V>
HWY_INLINE V TimesSquare(V factor, V root) {
  return hn::IfThenElse(hn::Eq(factor, hn::Zero(hn::DFromV<V>())), factor, hn::Mul(hn::Mul(factor, root), root));
}

template <class V>
HWY_INLINE Complex<V> Exp(Complex<V> z) {
  const V root = Exp(hn::Mul(z.re, Splat<V>(0.5)));
  return {TimesSquare(Cos(z.im), root), TimesSquare(Sin(z.im), root)};
}

template <class V>
HWY_INLINE Complex<V> Log(Complex<V> z) {
  const Modulus<V> modulus(z);
  return {Fma(Log(modulus.square), Splat<V>(0.5), Log(modulus.scale)), hn::Atan2(hn::DFromV<V>(), z.im, z.re)};
}

// a cosh(y) + i b sinh(y)
template <class V>
HWY_INLINE Complex<V> Hyperbolic(V a, V b, V y) {
  const V half = Splat<V>(0.5);
  const V root = Exp(hn::Mul(Magnitude(y), half));
  const V factor = Fma(Exp(hn::Mul(Magnitude(y), Splat<V>(-2))), half, half);
  return {TimesSquare(hn::Mul(a, factor), root), TimesSquare(hn::Mul(hn::Mul(b, Tanh(y)), factor), root)};
}

template <class V>
HWY_INLINE Complex<V> Sin(Complex<V> z) {
  return Hyperbolic(Sin(z.re), Cos(z.re), z.im);
}

template <class V>
HWY_INLINE Complex<V> Cos(Complex<V> z) {
  return Hyperbolic(Cos(z.re), hn::Neg(Sin(z.re)), z.im);
}

template <class V>
HWY_INLINE Complex<V> Sigmoid(Complex<V> z) {
  const Complex<V> e = Exp(Complex<V>{hn::Neg(z.re), hn::Neg(z.im)});
  return Reciprocal(Complex<V>{hn::Add(e.re, Splat<V>(1)), e.im});
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
