// Real and complex arithmetic on vectors, so that each algorithm is written once for both.
#if defined(LANEOPS_LINALG_NUMBER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_NUMBER_INL_H_
#undef LANEOPS_LINALG_NUMBER_INL_H_
#else
#define LANEOPS_LINALG_NUMBER_INL_H_
#endif

#include <cstddef>

#include "hwy/highway.h"
#include "simd/fma-inl.h"

// For functions whose copies are worth a few percent of speed, but not their download.
#undef LANEOPS_INLINE_IF_NATIVE
#if HWY_ARCH_WASM
#define LANEOPS_INLINE_IF_NATIVE HWY_NOINLINE
#else
#define LANEOPS_INLINE_IF_NATIVE HWY_INLINE
#endif

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, 64 / sizeof(T)>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
inline constexpr size_t kLanes = hn::MaxLanes(Tag<T>());

// One number per lane. If complex, its two vectors are the real and the imaginary parts. If real, each vector is
// independent of the others, and more than one hides the latency of the arithmetic.
template <class D, bool kIsComplex, size_t kVectorCount>
struct Number {
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  static constexpr bool kComplex = kIsComplex;
  static constexpr size_t kVectors = kVectorCount;
  static constexpr size_t kSize = kVectors * hn::MaxLanes(D());  // in memory, counted in T

  // Applies `fn` to each vector of the arguments.
  template <class Fn, class... Numbers>
  static HWY_INLINE Number Map(Fn fn, Numbers... numbers) {
    if constexpr (kVectors == 1) {
      return {{fn(numbers.v[0]...)}};
    } else {
      return {{fn(numbers.v[0]...), fn(numbers.v[1]...)}};
    }
  }

  static HWY_INLINE Number Load(const T* from) {
    Number number;
    for (size_t i = 0; i < kVectors; ++i) number.v[i] = hn::Load(D(), from + i * hn::MaxLanes(D()));
    return number;
  }
  HWY_INLINE void Store(T* to) const {
    for (size_t i = 0; i < kVectors; ++i) hn::Store(v[i], D(), to + i * hn::MaxLanes(D()));
  }

  // A real factor or bound is held in every vector, so that it meets both parts of a complex number.
  static HWY_INLINE Number Both(T value) {
    return Map([value]() HWY_ATTR { return hn::Set(D(), value); });
  }
  HWY_INLINE Number RealInBoth() const {
    if constexpr (kComplex) return {{v[0], v[0]}};
    return *this;
  }
  HWY_INLINE Number SumInBoth() const {
    if constexpr (kComplex) return {{v[0] + v[1], v[0] + v[1]}};
    return *this;
  }

  HWY_INLINE Number Real() const {
    if constexpr (kComplex) return {{v[0], hn::Zero(D())}};
    return *this;
  }
  HWY_INLINE Number Conjugate() const {
    if constexpr (kComplex) return {{v[0], hn::Neg(v[1])}};
    return *this;
  }

  // Vector by vector.
  HWY_INLINE Number operator+(Number other) const {
    return Map([](V a, V b) HWY_ATTR { return a + b; }, *this, other);
  }
  HWY_INLINE Number operator-(Number other) const {
    return Map([](V a, V b) HWY_ATTR { return a - b; }, *this, other);
  }
  HWY_INLINE Number Scaled(Number factor) const {
    return Map([](V a, V b) HWY_ATTR { return a * b; }, *this, factor);
  }
  HWY_INLINE Number Over(Number divisor) const {
    return Map([](V a, V b) HWY_ATTR { return a / b; }, *this, divisor);
  }
  HWY_INLINE Number PlusSquares(Number other) const {
    return Map([](V sum, V x) HWY_ATTR { return Fma(x, x, sum); }, *this, other);
  }

  // As numbers: a b, this + conj(a) b, and this - a b.
  HWY_INLINE Number operator*(Number b) const {
    if constexpr (kComplex) return {{Fnma(v[1], b.v[1], v[0] * b.v[0]), Fma(v[1], b.v[0], v[0] * b.v[1])}};
    return Scaled(b);
  }
  HWY_INLINE Number PlusInner(Number a, Number b) const {
    if constexpr (kComplex) {
      return {{Fma(a.v[1], b.v[1], Fma(a.v[0], b.v[0], v[0])), Fnma(a.v[1], b.v[0], Fma(a.v[0], b.v[1], v[1]))}};
    }
    return Map([](V x, V y, V sum) HWY_ATTR { return Fma(x, y, sum); }, a, b, *this);
  }
  HWY_INLINE Number MinusProduct(Number a, Number b) const {
    if constexpr (kComplex) {
      return {{Fma(a.v[1], b.v[1], Fnma(a.v[0], b.v[0], v[0])), Fnma(a.v[1], b.v[0], Fnma(a.v[0], b.v[1], v[1]))}};
    }
    return Map([](V x, V y, V sum) HWY_ATTR { return Fnma(x, y, sum); }, a, b, *this);
  }

  V v[kVectors];
};

// One real or complex number, laid out as in a tensor.
template <class T, bool kComplex>
using Scalar = Number<hn::CappedTag<T, 1>, kComplex, kComplex ? 2 : 1>;

// An element of the lane layout.
template <class T, bool kComplex>
using LaneNumber = Number<Tag<T>, kComplex, 2>;

// Max, except that a NaN in either argument is kept.
template <class V>
HWY_INLINE V MaxOrNaN(V largest, V value) {
  return hn::IfThenElse(hn::Or(hn::Gt(value, largest), hn::IsNaN(value)), value, largest);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
