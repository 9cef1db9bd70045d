// What the vector functions of this folder share. They take vectors of float or double, and hold their accuracy over
// the whole range, with or without fused multiply-adds, which Highway's own do not. A lane's result never depends on
// the other lanes. Rare cases are mended last, because a Constant that follows a branch stays inside the loop.
//
// Each polynomial is a Remez fit on the stated interval, weighted by its effect on the result. Its coefficients were
// rounded one at a time from the lowest, refitting the rest.
#if defined(LANEOPS_SIMD_MATH_BASICS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_BASICS_INL_H_
#undef LANEOPS_SIMD_MATH_BASICS_INL_H_
#else
#define LANEOPS_SIMD_MATH_BASICS_INL_H_
#endif

#include <array>
#include <cstddef>
#include <limits>

#include "hwy/highway.h"
#include "simd/fma-inl.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::math {

template <class V>
using Limits = std::numeric_limits<hn::TFromV<V>>;

template <class V>
using Bits = hn::Vec<hn::RebindToUnsigned<hn::DFromV<V>>>;

template <class V>
inline constexpr int kFractionBits = Limits<V>::digits - 1;

template <class V>
inline constexpr int kExponentBias = Limits<V>::max_exponent - 1;

// Adding this to a small number rounds it to an integer, which then stands in the low bits.
template <class V>
inline constexpr double kShifter = 1.5 / Limits<V>::epsilon();

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The argument that is meant for T.
template <class T, class ForFloat, class ForDouble>
constexpr auto Choose(ForFloat for_float, ForDouble for_double) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return for_float;
  } else {
    return for_double;
  }
}

template <class V>
HWY_INLINE V Splat(double value) {
  return Constant(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

template <class V>
HWY_INLINE Bits<V> ToBits(V v) {
  return hn::BitCast(hn::DFromV<Bits<V>>(), v);
}

template <class V>
HWY_INLINE V FromBits(Bits<V> bits) {
  return hn::BitCast(hn::DFromV<V>(), bits);
}

template <class V>
HWY_INLINE V Magnitude(V v) {
  return hn::And(v, FromBits<V>(Constant(hn::DFromV<Bits<V>>(), ~hwy::SignMask<hn::TFromV<V>>())));
}

// These two keep a NaN. On x86 and in WebAssembly, Min and Max give their second argument if either is one.
template <class V>
HWY_INLINE V AtMost(V v, double limit) {
  const V bound = Splat<V>(limit);
  return HWY_ARCH_X86 || HWY_ARCH_WASM ? hn::Min(bound, v) : hn::IfThenElse(hn::Gt(v, bound), bound, v);
}

template <class V>
HWY_INLINE V AtLeast(V v, double limit) {
  const V bound = Splat<V>(limit);
  return HWY_ARCH_X86 || HWY_ARCH_WASM ? hn::Max(bound, v) : hn::IfThenElse(hn::Lt(v, bound), bound, v);
}

// c[kFirst] + c[kFirst + kStep] x + c[kFirst + 2 kStep] x^2 + ...
template <size_t kFirst, size_t kStep, class V, class C, size_t kCount>
HWY_INLINE V Horner(V x, const std::array<C, kCount>& c) {
  if constexpr (kFirst + kStep < kCount) {
    return Fma(Horner<kFirst + kStep, kStep>(x, c), x, Splat<V>(c[kFirst]));
  } else {
    return Splat<V>(c[kFirst]);
  }
}

// c[0] + c[1] x + ... The even and the odd terms of a long one are summed side by side, which halves the latency.
template <class V, class C, size_t kCount>
HWY_INLINE V Polynomial(V x, const std::array<C, kCount>& c) {
  if constexpr (kCount <= 4) {
    return Horner<0, 1>(x, c);
  } else {
    const V square = hn::Mul(x, x);
    return Fma(Horner<1, 2>(square, c), x, Horner<0, 2>(square, c));
  }
}

// The number high + low, which has more digits than one lane holds.
template <class V>
struct Extended {
  V high;
  V low;
};

// Exact if `term` is no larger than `sum.high`, or if that is a multiple of the last digit of `term`.
template <class V>
HWY_INLINE Extended<V> Plus(Extended<V> sum, V term) {
  const V high = hn::Add(sum.high, term);
  return {high, hn::Add(sum.low, hn::Add(hn::Sub(sum.high, high), term))};
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
