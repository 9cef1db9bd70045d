#include "ops/elementwise/cann/option_kernels.h"

#include <cmath>
#include <complex>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/elementwise/cann/option_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/elementwise/arithmetic-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class Function>
struct WithScaledSecond {
  template <class V>
  static HWY_INLINE V Of(Variant variant, V a, V b, V alpha) {
    return Function::Of(variant, a, Product::Of(variant, alpha, b));
  }
};

template <bool kRoundsDown>
struct WholeQuotient {
  template <class V>
  static HWY_INLINE V Of(Variant variant, V a, V b) {
    const hn::DFromV<V> d;
    const V zero = hn::Zero(d);
    if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
      return kRoundsDown ? hn::Floor(hn::Div(a, b)) : hn::Trunc(hn::Div(a, b));
    } else if constexpr (!hwy::IsSigned<hn::TFromV<V>>()) {
      return hn::IfThenZeroElse(hn::Eq(b, zero), hn::Div(a, hn::Max(b, hn::Set(d, 1))));
    } else {
      // Dividing by 0 or -1 could trap. Multiplying by them gives 0 and the wrapped quotient.
      const auto traps = hn::Or(hn::Eq(b, zero), hn::Eq(b, hn::Set(d, -1)));
      const V divisor = hn::IfThenElse(traps, hn::Set(d, 1), b);
      V quotient = hn::Div(a, divisor);
      if constexpr (kRoundsDown) {
        const auto has_rest = hn::Ne(Product::Of(variant, quotient, divisor), a);
        quotient = hn::Add(quotient, hn::IfThenElseZero(has_rest, hn::BroadcastSignBit(hn::Xor(a, divisor))));
      }
      return hn::IfThenElse(traps, Product::Of(variant, a, b), quotient);
    }
  }
};

// By repeated squaring. Negative powers are 0, but for those of 1 and -1.
struct IntegerPower {
  template <class V>
  static HWY_INLINE V Of(Variant variant, V base, V exponent) {
    const hn::DFromV<V> d;
    const V one = hn::Set(d, 1);
    const auto is_negative = hn::Lt(exponent, hn::Zero(d));
    const auto is_unit = hn::Or(hn::Eq(base, one), hn::Eq(base, hn::Not(hn::Zero(d))));
    V power = hn::IfThenZeroElse(hn::AndNot(is_unit, is_negative), one);
    exponent = hn::IfThenElse(is_negative, hn::And(exponent, one), exponent);
    for (; !hn::AllTrue(d, hn::Eq(exponent, hn::Zero(d))); exponent = hn::ShiftRight<1>(exponent)) {
      power = hn::IfThenElse(hn::TestBit(exponent, one), Product::Of(variant, power, base), power);
      base = Product::Of(variant, base, base);
    }
    return power;
  }
};

using Complex128 = Complex<double>;

// Highway has no complex logarithm.
HWY_INLINE void ComplexPowers(Complex128* out, const Complex128* bases, const Complex128* exponents) {
  for (size_t i = 0; i < kLanesOf<double>; ++i) {
    const auto number = [i](const Complex128* numbers) {
      const Complex128 parts = LoadUnaligned(numbers + i);
      return std::complex(parts.re, parts.im);
    };
    const std::complex<double> power = number(exponents) == 0.0 ? 1.0 : std::pow(number(bases), number(exponents));
    hwy::CopyBytes<sizeof(power)>(&power, reinterpret_cast<std::byte*>(out + i));
  }
}

template <class Function>
MapKernel Scaled(DType dtype) {
  using Kernels = OfThree<WithScaledSecond<Function>>;
  if (dtype == kComplex64) return Kernels::template kFor<Complex<float>>;
  return dtype == kComplex128 ? Kernels::template kFor<Complex128> : ForReals<Kernels>(dtype);
}

template <class Function>
MapKernel ForWideIntegers(DType dtype) {
  if (dtype == kInt32) return kOfTwo<Function, int32_t, 1>;
  return dtype == kInt64 ? kOfTwo<Function, int64_t, 1> : kOfTwo<Function, uint64_t, 1>;
}

template <class Function>
MapKernel Div(DType dtype) {
  if (KindOf(dtype) == Kind::kInteger) return ForWideIntegers<Function>(dtype);
  return dtype == kFloat32 ? kOfTwo<Function, float> : kOfTwo<Function, double>;
}

MapKernel Pow(DType dtype) {
  return IsComplex(dtype) ? kZipKernel<kLanesOf<double>, &ComplexPowers> : ForWideIntegers<IntegerPower>(dtype);
}

}  // namespace

const BinaryOptionKernels* BinaryOptionTable() {
  static constexpr BinaryOptionKernels kTable = {
      .add_scaled = &Scaled<Sum>,
      .sub_scaled = &Scaled<Difference>,
      .div_towards_zero = &Div<WholeQuotient<false>>,
      .div_down = &Div<WholeQuotient<true>>,
      .pow = &Pow,
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(BinaryOptionKernels, BinaryOptionTable)
#endif
