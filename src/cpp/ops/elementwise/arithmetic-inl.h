// The four operations on vectors of real and of complex numbers, and the kernels made of them.
#if defined(LANEOPS_OPS_ELEMENTWISE_ARITHMETIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_ELEMENTWISE_ARITHMETIC_INL_H_
#undef LANEOPS_OPS_ELEMENTWISE_ARITHMETIC_INL_H_
#else
#define LANEOPS_OPS_ELEMENTWISE_ARITHMETIC_INL_H_
#endif

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "hwy/highway.h"
#include "simd/map-inl.h"
#include "simd/zip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

template <class T>
using VecOf = hn::Vec<hn::ScalableTag<T>>;

// Complex numbers, with their parts in vectors of their own.
template <class T>
struct Parts {
  VecOf<T> re;
  VecOf<T> im;
};

template <class T>
HWY_INLINE auto LoadNumbers(const T* from) {
  return hn::LoadU(hn::ScalableTag<T>(), from);
}

template <class T>
HWY_INLINE Parts<T> LoadNumbers(const Complex<T>* from) {
  Parts<T> parts;
  hn::LoadInterleaved2(hn::ScalableTag<T>(), PartsOf(from), parts.re, parts.im);
  return parts;
}

template <class V, class T>
HWY_INLINE void StoreNumbers(V numbers, T* to) {
  hn::StoreU(numbers, hn::ScalableTag<T>(), to);
}

template <class T>
HWY_INLINE void StoreNumbers(Parts<T> numbers, Complex<T>* to) {
  hn::StoreInterleaved2(numbers.re, numbers.im, hn::ScalableTag<T>(), PartsOf(to));
}

// How many numbers those move.
template <class T>
inline constexpr size_t kNumbersOf = kLanesOf<T>;
template <class T>
inline constexpr size_t kNumbersOf<Complex<T>> = kLanesOf<T>;

// A function is a struct with Of(variant, numbers...), which takes and gives one vector's worth.
template <class Function, size_t kVectors, class T, class... In>
HWY_INLINE void Apply(Variant variant, T* out, const In*... in) {
  HWY_UNROLL(4)
  for (size_t i = 0; i < kVectors * kNumbersOf<T>; i += kNumbersOf<T>) {
    StoreNumbers(Function::Of(variant, LoadNumbers(in + i)...), out + i);
  }
}

template <class Function, class T, size_t kVectors = kBlockVectors>
inline constexpr MapKernel kOfTwo = kZipKernel<kVectors * kNumbersOf<T>, &Apply<Function, kVectors, T, T, T>>;

template <class Function>
struct OfTwo {
  template <class T>
  static constexpr MapKernel kFor = kOfTwo<Function, T>;
};

template <class Function>
struct OfThree {
  template <class T>
  static constexpr MapKernel kFor = kZipKernel<kNumbersOf<T>, &Apply<Function, 1, T, T, T, T>>;
};

// Kernels::kFor<T> for a real dtype. Integers of one size share theirs, which takes them as signed.
template <class Kernels>
MapKernel ForReals(DType dtype) {
  static constexpr MapKernel kByLog2Size[] = {Kernels::template kFor<int8_t>,  Kernels::template kFor<int16_t>,
                                              Kernels::template kFor<int32_t>, Kernels::template kFor<int64_t>,
                                              Kernels::template kFor<float>,   Kernels::template kFor<double>};
  return kByLog2Size[std::countr_zero(SizeOf(dtype)) + (KindOf(dtype) == Kind::kFloat ? 2 : 0)];
}

// Unsigned, so that integers may wrap.
template <class V>
HWY_INLINE auto Wrapping(V v) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    return v;
  } else {
    return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), v);
  }
}

struct Sum {
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V a, V b) {
    return hn::BitCast(hn::DFromV<V>(), hn::Add(Wrapping(a), Wrapping(b)));
  }
  template <class T>
  static HWY_INLINE Parts<T> Of(Variant /*variant*/, Parts<T> a, Parts<T> b) {
    return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
  }
};

struct Difference {
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V a, V b) {
    return hn::BitCast(hn::DFromV<V>(), hn::Sub(Wrapping(a), Wrapping(b)));
  }
  template <class T>
  static HWY_INLINE Parts<T> Of(Variant /*variant*/, Parts<T> a, Parts<T> b) {
    return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
  }
};

struct Product {
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V a, V b) {
#if HWY_ARCH_WASM
    // Highway takes these apart into 32-bit products, at three times the cost.
    if constexpr (hwy::IsSame<hn::TFromV<V>, int64_t>()) return V{wasm_i64x2_mul(a.raw, b.raw)};
#endif
    return hn::BitCast(hn::DFromV<V>(), hn::Mul(Wrapping(a), Wrapping(b)));
  }
  template <class T>
  static HWY_INLINE Parts<T> Of(Variant /*variant*/, Parts<T> a, Parts<T> b) {
    return {hn::Sub(hn::Mul(a.re, b.re), hn::Mul(a.im, b.im)), hn::Add(hn::Mul(a.re, b.im), hn::Mul(a.im, b.re))};
  }
};

struct Quotient {
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V a, V b) {
    return hn::Div(a, b);
  }

  // Smith's method, which squares nothing. Huge operands are halved first, so that its sums cannot overflow either.
  template <class T>
  static HWY_INLINE Parts<T> Of(Variant /*variant*/, Parts<T> a, Parts<T> b) {
    const hn::ScalableTag<T> d;
    const auto shrink = [d](Parts<T>& z) HWY_ATTR {
      const auto is_huge = hn::Gt(hn::Add(hn::Abs(z.re), hn::Abs(z.im)), Constant(d, hwy::HighestValue<T>() / 2));
      const VecOf<T> factor = hn::IfThenElse(is_huge, Constant(d, T{0.5}), Constant(d, T{1}));
      z = {hn::Mul(z.re, factor), hn::Mul(z.im, factor)};
      return factor;
    };
    const VecOf<T> a_factor = shrink(a);
    const VecOf<T> scale = hn::Div(shrink(b), a_factor);
    // Both are turned by a right angle where that makes the divisor's real part the larger.
    const auto turns = hn::Lt(hn::Abs(b.re), hn::Abs(b.im));
    const auto turn = [turns](Parts<T> z) HWY_ATTR {
      return Parts<T>{hn::IfThenElse(turns, z.im, z.re), hn::IfThenElse(turns, hn::Neg(z.re), z.im)};
    };
    a = turn(a);
    b = turn(b);
    const auto is_slanted = hn::Ne(b.im, hn::Zero(d));
    const VecOf<T> slope = hn::IfThenElseZero(is_slanted, hn::Div(b.im, b.re));
    const auto sloped = [&](VecOf<T> v) HWY_ATTR { return hn::IfThenElseZero(is_slanted, hn::Mul(v, slope)); };
    const VecOf<T> divisor = hn::Add(b.re, sloped(b.im));
    return {hn::Mul(hn::Div(hn::Add(a.re, sloped(a.im)), divisor), scale),
            hn::Mul(hn::Div(hn::Sub(a.im, sloped(a.re)), divisor), scale)};
  }
};

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
