// The exponential, as 2^n e^r with |r| at most ln(2) / 2.
#if defined(LANEOPS_SIMD_MATH_EXP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MATH_EXP_INL_H_
#undef LANEOPS_SIMD_MATH_EXP_INL_H_
#else
#define LANEOPS_SIMD_MATH_EXP_INL_H_
#endif

#include <array>
#include <numbers>

#include "hwy/highway.h"
#include "simd/math/basics-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::math {

// ln 2 in two parts. The first times any exponent is exact.
template <class T>
inline constexpr double kLn2High = Choose<T>(0x1.62e4p-1, 0x1.62e42fefa38p-1);
template <class T>
inline constexpr double kLn2Low = Choose<T>(0x1.7f7d1cp-20, 0x1.ef35793c7673p-45);

// (e^r - 1 - r) / r^2, for |r| <= 0.3467.
template <class T>
inline constexpr auto kExpSeries =
    Choose<T>(std::array{0.49999994F, 0.166665211F, 0.0416681655F, 0.00836843345F, 0.00138222275F},
              std::array{0.5000000000000011, 0.16666666666666463, 0.0416666666665228, 0.008333333333439916,
                         0.0013888888946612138, 0.0001984126975033025, 2.480148927941993e-05, 2.755725204268662e-06,
                         2.7631755119467764e-07, 2.513879274448643e-08});

// The x at which e^x is 2^-bias, and beyond which it certainly rounds to zero or infinity.
template <class V>
inline constexpr double kExpSubnormal = -kExponentBias<V> * std::numbers::ln2;
template <class V>
inline constexpr double kExpExtreme = (kExponentBias<V> + kFractionBits<V> + 1) * std::numbers::ln2;

// The n nearest to x / ln 2, for a 2^n that is applied as the product of kFactors numbers.
template <class V, int kFactors>
struct Binade {
  HWY_INLINE explicit Binade(V x) {
    const V shifter = Splat<V>(kShifter<V> + (kFactors * kExponentBias<V>));
    const V shifted = Fma(x, Splat<V>(std::numbers::log2e), shifter);
    n = hn::Sub(shifted, shifter);
    biased = ToBits(shifted);
  }

  // x - n ln 2, with an exact first part.
  HWY_INLINE V HighRest(V x) const { return Fnma(n, Splat<V>(kLn2High<hn::TFromV<V>>), x); }
  HWY_INLINE V Rest(V x) const { return Fnma(n, Splat<V>(kLn2Low<hn::TFromV<V>>), HighRest(x)); }

  // 2^n if that is normal; 0 or infinity if n is one further.
  HWY_INLINE V Power() const { return FromBits<V>(hn::ShiftLeft<kFractionBits<V>>(biased)); }

  HWY_INLINE V Scale(V v) const {
    if constexpr (kFactors == 1) {
      return hn::Mul(v, Power());
    } else if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) {
      return hn::MulByFloorPow2(v, n);
    } else {
      const Bits<V> first = hn::ShiftLeft<kFractionBits<V>>(hn::ShiftRight<1>(biased));
      return hn::Mul(hn::Mul(v, FromBits<V>(first)), FromBits<V>(hn::Sub(ToBits(Power()), first)));
    }
  }

  V n;
  Bits<V> biased;
};

// e^r - 1 for a reduced r, to the precision of T.
template <class T, class V>
HWY_INLINE V ReducedExpm1(V r) {
  return Fma(Polynomial(r, kExpSeries<T>), hn::Mul(r, r), r);
}

template <int kFactors, class T, class V>
HWY_INLINE V ExpInRange(V x) {
  const Binade<V, kFactors> binade(x);
  return binade.Scale(hn::Add(ReducedExpm1<T>(binade.Rest(x)), Splat<V>(1)));
}

template <class V>
HWY_INLINE V Exp(V x) {
  return ExpInRange<2, hn::TFromV<V>>(AtLeast(AtMost(x, kExpExtreme<V>), -kExpExtreme<V>));
}

// A quicker Exp for x <= 0 or NaN, as in softmax. Most results that would be subnormal are 0.
template <class V>
HWY_INLINE V ExpOfNonPositive(V x) {
  return ExpInRange<1, hn::TFromV<V>>(AtLeast(x, kExpSubnormal<V>));
}

// e^x - 1, for an x whose exponential is a normal number.
template <class V>
HWY_INLINE V Expm1InRange(V x) {
  const Binade<V, 1> binade(x);
  return Fma(ReducedExpm1<hn::TFromV<V>>(binade.Rest(x)), binade.Power(), hn::Sub(binade.Power(), Splat<V>(1)));
}

}  // namespace laneops::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif
