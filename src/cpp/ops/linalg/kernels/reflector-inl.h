// The Householder reflector H = I - tau v v^H for which H^H (alpha, x) = (beta, 0), by LAPACK's conventions: v starts
// with 1, beta is real and opposes alpha's real part, and H = I if x is zero and alpha is real.
#if defined(LANEOPS_LINALG_REFLECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_REFLECTOR_INL_H_
#undef LANEOPS_LINALG_REFLECTOR_INL_H_
#else
#define LANEOPS_LINALG_REFLECTOR_INL_H_
#endif

#include "ops/linalg/kernels/number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// A sum of squares outside these bounds may have overflowed or lost bits. Scaling by a power of two, which is exact,
// brings any finite column back inside (Blue's method).
template <class T>
struct SquareRange {
  static constexpr bool kSingle = sizeof(T) == 4;
  static constexpr T kLow = static_cast<T>(kSingle ? 0x1p-100 : 0x1p-900);
  static constexpr T kHigh = static_cast<T>(kSingle ? 0x1p120 : 0x1p1000);
  static constexpr T kScaleUp = static_cast<T>(kSingle ? 0x1p100 : 0x1p700);
  static constexpr T kScaleDown = static_cast<T>(kSingle ? 0x1p-70 : 0x1p-600);
};

template <class N>
HWY_INLINE bool NeedsScaling(N squares) {
  using Range = SquareRange<typename N::T>;
  const hn::DFromV<typename N::V> d;
  auto outside = hn::MaskFalse(d);
  for (const auto& sum : squares.v) {
    outside = hn::Or(outside, hn::Or(hn::Lt(sum, hn::Set(d, Range::kLow)), hn::Gt(sum, hn::Set(d, Range::kHigh))));
  }
  return !hn::AllFalse(d, outside);
}

// 1 in the lanes that need no scaling, so that their bits do not depend on the other lanes.
template <class N>
HWY_INLINE N ScaleFor(N squares) {
  using Range = SquareRange<typename N::T>;
  const auto scale = [](typename N::V sum) HWY_ATTR {
    const hn::DFromV<typename N::V> d;
    const auto up = hn::IfThenElse(hn::Lt(sum, hn::Set(d, Range::kLow)), hn::Set(d, Range::kScaleUp), hn::Set(d, 1));
    return hn::IfThenElse(hn::Gt(sum, hn::Set(d, Range::kHigh)), hn::Set(d, Range::kScaleDown), up);
  };
  return N::Map(scale, squares);
}

// Calls `fn` on each row from `first` on. The loop is unrolled only if the rows are a constant, kRows.
template <size_t kRows, class Fn>
HWY_INLINE void ForEachRow(size_t first, size_t rows, Fn fn) {
  if constexpr (kRows > 0) {
    HWY_UNROLL(4)
    for (size_t i = first; i < kRows; ++i) fn(i);
  } else {
    HWY_UNROLL(1)
    for (size_t i = first; i < rows; ++i) fn(i);
  }
}

template <size_t kRows = 0, class N, class T = typename N::T>
HWY_INLINE N ScaledSquares(const T* column, size_t stride, size_t rows, N scale) {
  N squares = N::Both(0);
  ForEachRow<kRows>(
      0, rows, [&](size_t i) HWY_ATTR { squares = squares.PlusSquares(N::Load(column + i * stride).Scaled(scale)); });
  return squares.SumInBoth();
}

template <class N>
HWY_INLINE N SquareRoot(N squares) {
  return N::Map([](typename N::V sum) HWY_ATTR { return hn::Sqrt(sum); }, squares);
}

// The 2-norm, free of overflow and underflow on the way.
template <class N, class T = typename N::T>
LANEOPS_INLINE_IF_NATIVE N ColumnNorm(const T* column, size_t stride, size_t rows) {
  const N squares = ScaledSquares(column, stride, rows, N::Both(1));
  if (!NeedsScaling(squares)) return SquareRoot(squares);
  const N scale = ScaleFor(squares);
  return SquareRoot(ScaledSquares(column, stride, rows, scale)).Over(scale);
}

template <class N>
struct Reflector {
  // `squares` is |alpha|^2 + |x|^2.
  static HWY_INLINE Reflector Of(N alpha, N squares) {
    using V = typename N::V;
    const N minus_beta = N::Map([](V norm, V sign) HWY_ATTR { return hn::CopySignToAbs(norm, sign); },
                                SquareRoot(squares), alpha.RealInBoth());
    const N head = alpha + minus_beta.Real();
    const N inverse = N::kComplex ? head.Conjugate().Over(head.Scaled(head).SumInBoth()) : N::Both(1).Over(head);
    return {.beta = N::Both(0) - minus_beta.Real(), .tau = head.Over(minus_beta), .normalizer = inverse};
  }

  N beta;
  N tau;
  N normalizer;  // v = (1, normalizer * x)
};

template <class N, class T = typename N::T>
N MakeAnyReflector(T* column, size_t stride, size_t rows);

// Replaces the column (alpha, x) of `rows` entries with beta and the rest of v. Returns tau.
template <class N, size_t kRows = 0, class T = typename N::T>
HWY_INLINE N MakeReflector(T* column, size_t stride, size_t rows = kRows) {
  using V = typename N::V;
  const auto either = [](V a, V b) HWY_ATTR { return hn::Or(a, b); };
  const N alpha = N::Load(column);
  N squares = alpha.Scaled(alpha);
  N bits = N::Both(0);
  ForEachRow<kRows>(1, rows, [&](size_t i) HWY_ATTR {
    const N x = N::Load(column + i * stride);
    squares = squares.PlusSquares(x);
    bits = N::Map(either, bits, x);
  });
  if constexpr (N::kComplex) bits.v[0] = bits.v[1] = hn::Or3(bits.v[0], bits.v[1], alpha.v[1]);
  const auto unless_identity = [bits](N value, N otherwise) HWY_ATTR {
    const auto choose = [](V any, V a, V b)
                            HWY_ATTR { return hn::IfThenElse(hn::Eq(any, hn::Zero(hn::DFromV<V>())), b, a); };
    return N::Map(choose, bits, value, otherwise);
  };

  squares = squares.SumInBoth();
  const bool scales = NeedsScaling(unless_identity(squares, N::Both(1)));
  N scale = N::Both(1);
  if (HWY_UNLIKELY(scales)) {
    // Unrolled code keeps no copy of this rare case.
    if constexpr (kRows > 0) return MakeAnyReflector<N>(column, stride, rows);
    scale = ScaleFor(squares);
    squares = ScaledSquares(column, stride, rows, scale);
    ForEachRow<0>(0, rows,
                  [&](size_t i) HWY_ATTR { N::Load(column + i * stride).Scaled(scale).Store(column + i * stride); });
  }
  Reflector<N> reflector = Reflector<N>::Of(scales ? N::Load(column) : alpha, squares);
  if (HWY_UNLIKELY(scales)) reflector.beta = reflector.beta.Over(scale);

  unless_identity(reflector.beta, alpha).Store(column);
  const N normalizer = unless_identity(reflector.normalizer, N::Both(0));
  ForEachRow<kRows>(1, rows,
                    [&](size_t i) HWY_ATTR { (N::Load(column + i * stride) * normalizer).Store(column + i * stride); });
  return unless_identity(reflector.tau, N::Both(0));
}

// The one copy that rare cases share.
template <class N, class T>
HWY_NOINLINE N MakeAnyReflector(T* column, size_t stride, size_t rows) {
  return MakeReflector<N>(column, stride, rows);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
