// LU with partial pivoting on strips, and substitution with its triangles. Every entry meets the earlier rows in order,
// with one rounding each, as it would without blocks. So a repeated row leaves an exact zero.
#if defined(LANEOPS_LINALG_LU_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LU_INL_H_
#undef LANEOPS_LINALG_LU_INL_H_
#else
#define LANEOPS_LINALG_LU_INL_H_
#endif

#include <utility>

#include "ops/linalg/kernels/gemm-inl.h"
#include "ops/linalg/kernels/row-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// The position of the first largest real, or `fallback` if none is above 0.
template <class T>
LANEOPS_INLINE_IF_NATIVE size_t FindLargest(const T* row, size_t width, size_t fallback) {
  const Tag<T> d;
  Vec<T> largest = hn::Zero(d);
  HWY_UNROLL(1)
  for (size_t i = 0; i < width; i += kRowBlock<T>) {
    Vec<T> block = hn::Abs(hn::Load(d, row + i));
    for (size_t k = kLanes<T>; k < kRowBlock<T>; k += kLanes<T>)
      block = hn::Max(block, hn::Abs(hn::Load(d, row + i + k)));
    largest = hn::Max(largest, block);
  }
  largest = hn::MaxOfLanes(d, largest);
  HWY_UNROLL(1)
  for (size_t i = 0; i < width && hn::GetLane(largest) > 0; i += kLanes<T>) {
    const intptr_t lane = hn::FindFirstTrue(d, hn::Eq(hn::Abs(hn::Load(d, row + i)), largest));
    if (lane >= 0) return i + static_cast<size_t>(lane);
  }
  return fallback;
}

template <class T>
HWY_INLINE void SwapRows(T* a, T* b) {
  const Tag<T> d;
  for (size_t i = 0; i < kWidth<T>; i += kLanes<T>) {
    const Vec<T> saved = hn::Load(d, a + i);
    hn::Store(hn::Load(d, b + i), d, a + i);
    hn::Store(saved, d, b + i);
  }
}

// Crout's order: a column of L, then a row of U, each along its own memory.
template <class S, class T = typename S::T>
void FactorLuPanel(const Panel& panel, const Matrices& transposed, int32_t* pivots) {
  const Rows<S> l(transposed);
  const size_t length = l.padded_width();
  const size_t width = RoundUp(l.rows * S::kSize, kRowBlock<T>);
  T* const rows = RowOf<T>(panel.strip, panel.first);
  T* const u = RowOf<T>(panel.triangle, 0);
  for (size_t j = 0; j < l.rows; ++j) {
    T* const column = l.At(j);
    Eliminate<S, S::kComplex>(column, length, {l.data, l.pitch}, {u + j * S::kSize, kWidth<T>}, j);
    ZeroStart(column, j * S::kSize);
    const size_t chosen = FindLargest(column, length, j * S::kSize) / S::kSize;
    pivots[j] = static_cast<int32_t>(chosen);
    const S pivot = UsableAsPivot(l(j, chosen));
    DivideRow(column, length, pivot);
    HWY_UNROLL(1)
    for (size_t k = 0; k < l.rows; ++k) SwapNumbers<S>(l.At(k, j), l.At(k, chosen));

    T* const row = u + j * kWidth<T>;
    hwy::CopyBytes<kWidth<T> * sizeof(T)>(rows + chosen * kWidth<T>, row);
    if (chosen != j) hwy::CopyBytes<kWidth<T> * sizeof(T)>(rows + j * kWidth<T>, rows + chosen * kWidth<T>);
    Eliminate<S>(row, width, {u, kWidth<T>}, {l.At(0, j), l.pitch}, j);
    pivot.Store(row + j * S::kSize);
  }
}

// Takes the product of `rows` rows of a strip with `count` solved rows from as many rows of `x`.
template <class S, class T = typename S::T>
LANEOPS_INLINE_IF_NATIVE void TakeSolved(const T* strip, const T* solved, size_t count, T* x, size_t rows,
                                         size_t width) {
  const Tag<T> d;
  // With a row of -i x after each row if complex, as the real GEMM takes it.
  HWY_ALIGN T negated[kWidth<T> * kWidth<T>];
  HWY_UNROLL(1)
  for (size_t j = 0; j < count; ++j) {
    for (size_t i = 0; i < kWidth<T>; i += kLanes<T>) {
      const Vec<T> minus = hn::Neg(hn::Load(d, solved + j * kWidth<T> + i));
      hn::Store(minus, d, negated + j * S::kSize * kWidth<T> + i);
      if constexpr (S::kComplex) hn::Store(TimesI(minus), d, negated + (2 * j + 1) * kWidth<T> + i);
    }
  }
  Gemm<false>(strip, negated, x, rows, width, count * S::kSize);
}

template <class S, class T = typename S::T>
void SubstituteForward(const Panel& lu, const int32_t* pivots, std::byte* x, size_t columns) {
  const size_t width = RoundUp(columns * S::kSize, kRowBlock<T>);
  const T* const l = RowOf<T>(lu.strip, lu.first);
  T* const rows = RowOf<T>(x, lu.first);
  for (size_t i = 0; i < lu.count; ++i) {
    SwapRows(rows + i * kWidth<T>, rows + static_cast<size_t>(pivots[i]) * kWidth<T>);
    Eliminate<S>(rows + i * kWidth<T>, width, {rows, kWidth<T>}, {l + i * kWidth<T>, S::kSize}, i);
  }
  const size_t below = lu.count * kWidth<T>;
  TakeSolved<S>(l + below, rows, lu.count, rows + below, lu.rows - lu.first - lu.count, columns * S::kSize);
}

template <class S, class T = typename S::T>
void SubstituteBackward(const Panel& upper, std::byte* x, size_t columns) {
  const size_t width = RoundUp(columns * S::kSize, kRowBlock<T>);
  const size_t last = upper.count - 1;
  T* const rows = RowOf<T>(x, upper.first);
  for (size_t i = upper.count; i-- > 0;) {
    const T* const u = RowOf<T>(upper.triangle, i);
    Eliminate<S>(rows + i * kWidth<T>, width, {rows + last * kWidth<T>, -ptrdiff_t{kWidth<T>}},
                 {u + last * S::kSize, -ptrdiff_t{S::kSize}}, last - i);
    DivideRow(rows + i * kWidth<T>, width, S::Load(u + i * S::kSize));
  }
  TakeSolved<S>(RowOf<T>(upper.strip, 0), rows, upper.count, RowOf<T>(x, 0), upper.first, columns * S::kSize);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
