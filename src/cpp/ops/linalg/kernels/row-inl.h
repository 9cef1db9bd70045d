// Sums and products of the rows of padded matrices. S is a Scalar; complex numbers are interleaved.
#if defined(LANEOPS_LINALG_ROW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_ROW_INL_H_
#undef LANEOPS_LINALG_ROW_INL_H_
#else
#define LANEOPS_LINALG_ROW_INL_H_
#endif

#include <cstddef>

#include "core/arithmetic.h"
#include "ops/linalg/kernels/solver_kernels.h"
#include "ops/linalg/kernels/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// Reals in a block of a row.
template <class T>
inline constexpr size_t kRowBlock = kRowBlockBytes / sizeof(T);

// A typed view of a padded matrix. Widths and positions count reals.
template <class S, class T = typename S::T>
struct Rows {
  HWY_INLINE explicit Rows(const Matrices& matrix)
      : data(reinterpret_cast<T*>(matrix.origin)),
        rows(static_cast<size_t>(matrix.rows)),
        columns(static_cast<size_t>(matrix.columns)),
        pitch(static_cast<ptrdiff_t>(matrix.row_stride) / static_cast<ptrdiff_t>(sizeof(T))) {}

  HWY_INLINE T* At(size_t row, size_t column = 0) const {
    return data + static_cast<ptrdiff_t>(row) * pitch + column * S::kSize;
  }
  HWY_INLINE S operator()(size_t row, size_t column) const { return S::Load(At(row, column)); }
  HWY_INLINE size_t padded_width() const { return RoundUp(columns * S::kSize, kRowBlock<T>); }

  T* data;
  size_t rows;
  size_t columns;
  ptrdiff_t pitch;
};

template <class S>
HWY_INLINE typename S::T RealPart(S s) {
  return hn::GetLane(s.v[0]);
}

// One number in every place of a vector.
template <class S, class T = typename S::T>
struct Splat {
  HWY_INLINE explicit Splat(S s)
      : real(hn::Set(Tag<T>(), RealPart(s))), imaginary(hn::Set(Tag<T>(), hn::GetLane(s.v[S::kSize - 1]))) {}

  // this x, and rest - this x. The last rounds as the GEMM tile does.
  HWY_INLINE Vec<T> Times(Vec<T> x) const { return linalg::Times<S::kComplex>(x, real, imaginary); }
  HWY_INLINE Vec<T> TakeFrom(Vec<T> rest, Vec<T> x) const {
    rest = Fnma(real, x, rest);
    return S::kComplex ? Fnma(imaginary, TimesI(x), rest) : rest;
  }

  Vec<T> real;
  Vec<T> imaginary;
};

template <class S, class T = typename S::T>
HWY_INLINE void SwapNumbers(T* a, T* b) {
  const S saved = S::Load(a);
  S::Load(b).Store(a);
  saved.Store(b);
}

// The sum of conj(a) b over `count` numbers, which start anywhere.
template <class S, class T = typename S::T>
LANEOPS_INLINE_IF_NATIVE S Inner(const T* a, const T* b, size_t count) {
  const Tag<T> d;
  const size_t width = count * S::kSize;
  Vec<T> real = hn::Zero(d);
  Vec<T> imaginary = real;
  const auto add = [&](Vec<T> x, Vec<T> y) HWY_ATTR {
    real = Fma(x, y, real);
    if constexpr (S::kComplex) imaginary = Fma(TimesI(x), y, imaginary);
  };
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kLanes<T> <= width; i += kLanes<T>) add(hn::LoadU(d, a + i), hn::LoadU(d, b + i));
  if (i < width) add(hn::LoadN(d, a + i, width - i), hn::LoadN(d, b + i, width - i));
  S total = S::Both(hn::ReduceSum(d, real));
  if constexpr (S::kComplex) total.v[1] = S::Both(hn::ReduceSum(d, imaginary)).v[1];
  return total;
}

// y -= factor x, likewise.
template <class S, class T = typename S::T>
LANEOPS_INLINE_IF_NATIVE void TakeMultiple(T* y, S factor, const T* x, size_t count) {
  const Tag<T> d;
  const size_t width = count * S::kSize;
  const Splat<S> splat(factor);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kLanes<T> <= width; i += kLanes<T>) {
    hn::StoreU(splat.TakeFrom(hn::LoadU(d, y + i), hn::LoadU(d, x + i)), d, y + i);
  }
  if (const size_t rest = width - i) {
    hn::StoreN(splat.TakeFrom(hn::LoadN(d, y + i, rest), hn::LoadN(d, x + i, rest)), d, y + i, rest);
  }
}

// Rows or numbers that are `stride` reals apart.
template <class T>
struct Spaced {
  const T* first;
  ptrdiff_t stride;
};

template <class S, bool kCommuted, size_t kVectors, class T>
HWY_INLINE void EliminateInVectors(T* y, Spaced<T> rows, Spaced<T> factors, size_t count) {
  const Tag<T> d;
  Vec<T> rest[kVectors];
  HWY_UNROLL(8)
  for (size_t i = 0; i < kVectors; ++i) rest[i] = hn::Load(d, y + i * kLanes<T>);
  HWY_UNROLL(1)
  for (; count > 0; --count, rows.first += rows.stride, factors.first += factors.stride) {
    const Splat<S> factor(S::Load(factors.first));
    HWY_UNROLL(8)
    for (size_t i = 0; i < kVectors; ++i) {
      const Vec<T> x = hn::Load(d, rows.first + i * kLanes<T>);
      if constexpr (kCommuted) {
        const Vec<T> pair = hn::OddEven(factor.imaginary, factor.real);
        rest[i] = Fnma(hn::DupOdd(x), TimesI(pair), Fnma(hn::DupEven(x), pair, rest[i]));
      } else {
        rest[i] = factor.TakeFrom(rest[i], x);
      }
    }
  }
  HWY_UNROLL(8)
  for (size_t i = 0; i < kVectors; ++i) hn::Store(rest[i], d, y + i * kLanes<T>);
}

// The rest of a row, which is shorter than twice kVectors.
template <class S, bool kCommuted, size_t kVectors, class T>
HWY_INLINE void EliminateInRest(T* y, size_t width, Spaced<T> rows, Spaced<T> factors, size_t count) {
  const size_t done = width & (kVectors * kLanes<T>);
  if (done > 0) EliminateInVectors<S, kCommuted, kVectors>(y, rows, factors, count);
  if constexpr (kVectors * kLanes<T> > kRowBlock<T>) {
    EliminateInRest<S, kCommuted, kVectors / 2>(y + done, width, {rows.first + done, rows.stride}, factors, count);
  }
}

// Takes from `y` each of `count` rows times its factor. `width` is a whole number of blocks. A complex product
// rounds as factor times row does, or with kCommuted as row times factor.
template <class S, bool kCommuted = false, class T = typename S::T>
LANEOPS_INLINE_IF_NATIVE void Eliminate(T* y, size_t width, Spaced<T> rows, Spaced<T> factors, size_t count) {
  // Enough sums to hide the latency of each.
  constexpr size_t kVectors = S::kComplex ? 4 : 8;
  constexpr size_t kWide = kVectors * kLanes<T>;
  size_t i = 0;
  for (; i + kWide <= width; i += kWide) {
    EliminateInVectors<S, kCommuted, kVectors>(y + i, {rows.first + i, rows.stride}, factors, count);
  }
  if constexpr (kWide > kRowBlock<T>) {
    EliminateInRest<S, kCommuted, kVectors / 2>(y + i, width, {rows.first + i, rows.stride}, factors, count);
  }
}

// A true division, so that exact quotients come out exact.
template <class S, class T = typename S::T>
LANEOPS_INLINE_IF_NATIVE void DivideRow(T* y, size_t width, S by) {
  const Tag<T> d;
  const Divisor<S> divisor(by);
  const Splat<S> turn(divisor.turn());
  const Vec<T> size = hn::Set(d, RealPart(divisor.size()));
  HWY_UNROLL(1)
  for (size_t i = 0; i < width; i += kLanes<T>) {
    const Vec<T> x = hn::Load(d, y + i);
    hn::Store((S::kComplex ? x * turn.real - TimesI(x) * turn.imaginary : x) / size, d, y + i);
  }
}

// Zeroes the first `count` reals of a row by whole vectors, which the next loads need not wait for.
template <class T>
HWY_INLINE void ZeroStart(T* row, size_t count) {
  const Tag<T> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanes<T>) {
    hn::Store(hn::IfThenZeroElse(Before<T>(count, i), hn::Load(d, row + i)), d, row + i);
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
