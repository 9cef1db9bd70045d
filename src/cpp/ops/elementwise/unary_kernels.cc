#include "ops/elementwise/unary_kernels.h"

#include <cstddef>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/elementwise/unary_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/elementwise/sqrt-inl.h"
#include "simd/map-inl.h"
#include "simd/math/complex-inl.h"
#include "simd/math/exp-inl.h"
#include "simd/math/log-inl.h"
#include "simd/math/sigmoids-inl.h"
#include "simd/math/sin-inl.h"
#include "simd/target.h"

// An overloaded function of vectors, as a template argument.
#undef FUNCTION
#define FUNCTION(function) decltype([](auto x) HWY_ATTR __attribute__((always_inline)) { return function(x); })

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class T, class Fn>
HWY_INLINE void ApplyToVector(const T* in, T* out) {
  const hn::ScalableTag<T> d;
  hn::StoreU(Fn()(hn::LoadU(d, in)), d, out);
}

template <class T, class Out, class Fn>
HWY_INLINE void ApplyToComplex(const Complex<T>* in, Out* out) {
  const hn::ScalableTag<T> d;
  Complex<hn::Vec<decltype(d)>> z;
  hn::LoadInterleaved2(d, PartsOf(in), z.re, z.im);
  const auto result = Fn()(z);
  if constexpr (hwy::IsSame<Out, T>()) {
    hn::StoreU(result, d, out);
  } else {
    hn::StoreInterleaved2(result.re, result.im, d, PartsOf(out));
  }
}

template <class T, class Fn>
constexpr MapKernel kUnrolled = VectorKernel<T, T, kLanesOf<T>, &ApplyToVector<T, Fn>>();
template <class T, class Fn>
constexpr MapKernel kRolled = BlockKernel<T, T, kLanesOf<T>, &ApplyToVector<T, Fn>>();
template <class T, class Fn, class Out = Complex<T>>
constexpr MapKernel kOnComplex = BlockKernel<Complex<T>, Out, kLanesOf<T>, &ApplyToComplex<T, Out, Fn>>();

// Both floats, for a function of a few instructions.
template <class Fn>
constexpr KernelsByDType Quick() {
  return KernelsByDType().With(kFloat32, kUnrolled<float, Fn>).With(kFloat64, kUnrolled<double, Fn>);
}

// Both floats, for a function that gains nothing from unrolling.
template <class Fn>
constexpr KernelsByDType Long() {
  return KernelsByDType().With(kFloat32, kRolled<float, Fn>).With(kFloat64, kRolled<double, Fn>);
}

template <class Fn>
constexpr KernelsByDType PlusComplex(const KernelsByDType& kernels) {
  if constexpr (kServesC) {
    return kernels.With(kComplex64, kOnComplex<float, Fn>).With(kComplex128, kOnComplex<double, Fn>);
  } else {
    return kernels;
  }
}

template <class Fn>
constexpr KernelsByDType Analytic() {
  return PlusComplex<Fn>(Long<Fn>());
}

template <class Fn>
constexpr KernelsByDType QuickAndSigned() {
  return Quick<Fn>()
      .With(kInt8, kUnrolled<int8_t, Fn>)
      .With(kInt16, kUnrolled<int16_t, Fn>)
      .With(kInt32, kUnrolled<int32_t, Fn>)
      .With(kInt64, kUnrolled<int64_t, Fn>);
}

// `Fn` works on a half's bits, as an int16.
template <class Fn>
constexpr KernelsByDType PlusHalves(const KernelsByDType& kernels) {
  return kernels.With(kFloat16, kUnrolled<int16_t, Fn>).With(kBFloat16, kUnrolled<int16_t, Fn>);
}

HWY_INLINE VI16 HalfSignBit() { return Constant(DI16(), INT16_MIN); }

constexpr KernelsByDType AbsKernels() {
  const auto clear_sign = [](VI16 bits) HWY_ATTR { return hn::AndNot(HalfSignBit(), bits); };
  using OfComplex = FUNCTION(math::Abs);
  return PlusHalves<decltype(clear_sign)>(QuickAndSigned<FUNCTION(hn::Abs)>())
      .With(kComplex64, kOnComplex<float, OfComplex, float>)
      .With(kComplex128, kOnComplex<double, OfComplex, double>);
}

constexpr KernelsByDType NegKernels() {
  const auto flip_sign = [](VI16 bits) HWY_ATTR { return hn::Xor(HalfSignBit(), bits); };
  const KernelsByDType kernels = PlusHalves<decltype(flip_sign)>(QuickAndSigned<FUNCTION(hn::Neg)>());
  return kernels.With(kUint8, kernels[kInt8])
      .With(kUint16, kernels[kInt16])
      .With(kUint32, kernels[kInt32])
      .With(kUint64, kernels[kInt64])
      .With(kComplex64, kernels[kFloat32].OnPairs())
      .With(kComplex128, kernels[kFloat64].OnPairs());
}

template <class V>
HWY_INLINE V Sign(V x) {
  using T = hn::TFromV<V>;
  const hn::DFromV<V> d;
  const V unit = hn::IfThenZeroElse(hn::Eq(x, hn::Zero(d)), Constant(d, T{1}));
  if constexpr (hwy::IsFloat<T>()) {
    const V sign = hn::And(hn::VecFromMask(d, hn::Lt(x, hn::Zero(d))), Hoisted(hn::SignBit(d)));
    return hn::Or3(unit, sign, hn::VecFromMask(d, hn::IsNaN(x)));
  } else if constexpr (hwy::IsSigned<T>()) {
    return hn::Or(unit, hn::BroadcastSignBit(x));
  } else {
    return unit;
  }
}

constexpr KernelsByDType SignKernels() {
  using Fn = FUNCTION(Sign);
  return PlusComplex<FUNCTION(math::Sign)>(QuickAndSigned<Fn>())
      .With(kUint8, kRolled<uint8_t, Fn>)
      .With(kUint16, kRolled<uint16_t, Fn>)
      .With(kUint32, kRolled<uint32_t, Fn>)
      .With(kUint64, kRolled<uint64_t, Fn>);
}

template <class V>
HWY_INLINE V Relu(V x) {
  const V zero = hn::Zero(hn::DFromV<V>());
  return hwy::IsFloat<hn::TFromV<V>>() ? hn::IfThenZeroElse(hn::Le(x, zero), x) : hn::Max(x, zero);
}

// As int16, the negative numbers are the codes up to that of -infinity.
template <uint16_t kMinusInfinity>
HWY_INLINE VI16 HalfRelu(VI16 bits) {
  return hn::IfThenElseZero(hn::Gt(bits, Constant(DI16(), static_cast<int16_t>(kMinusInfinity))), bits);
}

constexpr KernelsByDType ReluKernels() {
  return QuickAndSigned<FUNCTION(Relu)>()
      .With(kFloat16, kUnrolled<int16_t, FUNCTION(HalfRelu<0xFC00>)>)
      .With(kBFloat16, kUnrolled<int16_t, FUNCTION(HalfRelu<0xFF80>)>);
}

using math::Reciprocal;

template <class V>
HWY_INLINE V Reciprocal(V x) {
  return hn::Div(math::Splat<V>(1), x);
}

template <class T, void (*kBody)(const Complex<T>*, Complex<T>*)>
constexpr MapKernel kOnRoots = BlockKernel<Complex<T>, Complex<T>, kComplexVectors * kLanesOf<T>, kBody>();

constexpr KernelsByDType SqrtKernels() {
  return Quick<FUNCTION(hn::Sqrt)>()
      .With(kFloat16, BlockKernel<int16_t, int16_t, kBlock, &Float16Roots>())
      .With(kBFloat16, VectorKernel<int16_t, int16_t, kLanesOf<int16_t>, &BFloat16Root>())
      .With(kComplex64, kOnRoots<float, &ComplexRoots<float>>)
      .With(kComplex128, kOnRoots<double, &ComplexRoots<double>>);
}

template <class T>
HWY_INLINE void ComplexInverseRoots(const Complex<T>* in, Complex<T>* out) {
  ComplexRoots(in, out);
  HWY_UNROLL(1)
  for (size_t i = 0; i < kComplexVectors * kLanesOf<T>; i += kLanesOf<T>) {
    ApplyToComplex<T, Complex<T>, FUNCTION(Reciprocal)>(out + i, out + i);
  }
}

template <bool kWithComplex = kServesC>
constexpr KernelsByDType RsqrtKernels() {
  const auto inverse_root = [](auto x) HWY_ATTR { return Reciprocal(hn::Sqrt(x)); };
  const KernelsByDType kernels = Long<decltype(inverse_root)>();
  if constexpr (kWithComplex) {
    return kernels.With(kComplex64, kOnRoots<float, &ComplexInverseRoots<float>>)
        .With(kComplex128, kOnRoots<double, &ComplexInverseRoots<double>>);
  }
  return kernels;
}

// round(x * up / down) * down / up, of three inputs. An x that overflows on the way has no digit to round.
template <class T>
void ScaledRounds(const MapArgs& args, size_t blocks) {
  const hn::ScalableTag<T> d;
  for (size_t run = 0; run < args.runs; ++run) {
    for (size_t i = 0; i < blocks * kLanesOf<T>; i += kLanesOf<T>) {
      const auto input = [&](int index) HWY_ATTR { return hn::LoadU(d, args.InputAt<T>(index, run) + i); };
      const auto whole = hn::Round(hn::Div(hn::Mul(input(0), input(1)), input(2)));
      const auto scaled_back = hn::Div(hn::Mul(whole, input(2)), input(1));
      const auto rounded = hn::IfThenElse(hn::Eq(whole, hn::Zero(d)), whole, scaled_back);
      hn::StoreU(hn::IfThenElse(hn::IsFinite(whole), rounded, input(0)), d, args.OutputAt<T>(run) + i);
    }
  }
}

constexpr KernelsByDType ScaledRoundKernels() {
  if (!kServesC) return {};
  return KernelsByDType()
      .With(kFloat32, KernelFrom<float, float, float, float>(&ScaledRounds<float>, kLanesOf<float>))
      .With(kFloat64, KernelFrom<double, double, double, double>(&ScaledRounds<double>, kLanesOf<double>));
}

}  // namespace

const UnaryKernels* UnaryTable() {
#define X(Symbol, name, rule, dtypes, kernels) kernels,
  static constexpr UnaryKernels kTable = {LANEOPS_UNARY_OPERATORS(X) Long<FUNCTION(math::TanhGelu)>(),
                                          ScaledRoundKernels()};
#undef X
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(UnaryKernels, UnaryTable)
#endif
