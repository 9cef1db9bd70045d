// Real and complex arithmetic on vectors, so that each algorithm is written once for both.
#if defined(LANEOPS_LINALG_NUMBER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_NUMBER_INL_H_
#undef LANEOPS_LINALG_NUMBER_INL_H_
#else
#define LANEOPS_LINALG_NUMBER_INL_H_
#endif

#include <cstddef>
#include <limits>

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

// See LinalgKernels::Widened.
template <class T, bool kComplex>
inline constexpr bool kHasKernels = !HWY_ARCH_WASM || !kComplex || sizeof(T) == sizeof(double);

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

// The rest act vector by vector.

// `yes` where a > b, which is false for NaN, and `no` elsewhere.
template <class N>
HWY_INLINE N IfGreater(N a, N b, N yes, N no) {
  using V = typename N::V;
  return N::Map([](V x, V y, V kept, V other) HWY_ATTR { return hn::IfThenElse(hn::Gt(x, y), kept, other); }, a, b, yes,
                no);
}

template <class N>
HWY_INLINE bool AnyGreater(N a, N b) {
  auto greater = hn::Gt(a.v[0], b.v[0]);
  if constexpr (N::kVectors == 2) greater = hn::Or(greater, hn::Gt(a.v[1], b.v[1]));
  return !hn::AllFalse(hn::DFromV<typename N::V>(), greater);
}

template <class N>
HWY_INLINE N Larger(N a, N b) {
  return IfGreater(b, a, b, a);
}

// |x|, or for a complex number |re| + |im| in both vectors.
template <class N>
HWY_INLINE N Magnitude(N x) {
  return N::Map([](typename N::V part) HWY_ATTR { return hn::Abs(part); }, x).SumInBoth();
}

// Zero, unless x is not finite.
template <class N>
HWY_INLINE N ZeroOrNaN(N x) {
  return (x - x).SumInBoth();  // NOLINT(misc-redundant-expression)
}

// x itself, or NaN if it is zero or not finite. The NaN then spreads through all that follows.
template <class N>
HWY_INLINE N UsableAsPivot(N x) {
  const N size = Magnitude(x);
  return x + IfGreater(size, N::Both(0), ZeroOrNaN(size), N::Both(std::numeric_limits<typename N::T>::quiet_NaN()));
}

// Divides as numbers, with no overflow on the way. A number over itself is exactly 1, so that eliminating a repeated
// row leaves exact zeros.
template <class N>
class Divisor {
 public:
  HWY_INLINE explicit Divisor(N divisor) : turn_(divisor), size_(divisor) {
    if constexpr (N::kComplex) {
      // A power of two near its size, which divides exactly.
      using Limits = std::numeric_limits<typename N::T>;
      const auto keep_bits = [](typename N::V x, typename N::V mask) HWY_ATTR { return hn::And(x, mask); };
      turn_ = divisor.Over(
          N::Map(keep_bits, Larger(Magnitude(divisor), N::Both(Limits::min())), N::Both(Limits::infinity())));
      size_ = divisor.Scaled(turn_).SumInBoth();
    }
  }

  HWY_INLINE N Divide(N x) const {
    if constexpr (N::kComplex)
      x = {{x.v[0] * turn_.v[0] + x.v[1] * turn_.v[1], x.v[1] * turn_.v[0] - x.v[0] * turn_.v[1]}};
    return x.Over(size_);
  }

  // Dividing is multiplying by the conjugate of the first, and dividing by the second, which is real.
  HWY_INLINE N turn() const { return turn_; }
  HWY_INLINE N size() const { return size_; }

 private:
  N turn_;
  N size_;
};

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
