// Column pivoting with one matrix in each lane, where every lane may want another column.
#if defined(LANEOPS_LINALG_LANE_PIVOTING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LANE_PIVOTING_INL_H_
#undef LANEOPS_LINALG_LANE_PIVOTING_INL_H_
#else
#define LANEOPS_LINALG_LANE_PIVOTING_INL_H_
#endif

#include "ops/linalg/kernels/lane_matrix-inl.h"
#include "ops/linalg/kernels/reflector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// In each lane, exchanges the first of `count` elements, which are `stride` apart, with the one that `pivot` numbers.
template <class N, class T = typename N::T>
HWY_INLINE void SwapWithFirst(T* first, size_t stride, size_t count, N pivot) {
  using V = typename N::V;
  const auto if_equal = [](V a, V b, V yes, V no) HWY_ATTR { return hn::IfThenElse(hn::Eq(a, b), yes, no); };
  const N top = N::Load(first);
  N chosen = top;
  N index = N::Both(0);
  HWY_UNROLL(1)
  for (size_t i = 1; i < count; ++i) {
    index = index + N::Both(1);
    const N entry = N::Load(first + i * stride);
    N::Map(if_equal, pivot, index, top, entry).Store(first + i * stride);
    chosen = N::Map(if_equal, pivot, index, entry, chosen);
  }
  chosen.Store(first);
}

// Exchanges column j with the one that is `pivot` further on.
template <class N>
LANEOPS_INLINE_IF_NATIVE void SwapColumns(const Lanes<N>& a, size_t j, N pivot) {
  for (size_t i = 0; i < a.rows; ++i) SwapWithFirst(a.At(i, j), N::kSize, a.columns - j, pivot);
}

// The same for rows, from column `first` on.
template <class N>
LANEOPS_INLINE_IF_NATIVE void SwapRows(const Lanes<N>& a, size_t j, N pivot, size_t first = 0) {
  for (size_t k = first; k < a.columns; ++k) SwapWithFirst(a.At(j, k), a.stride, a.rows - j, pivot);
}

// The length of column k from row j on.
template <class N>
HWY_INLINE N LengthBelow(const Lanes<N>& a, size_t j, size_t k) {
  return ColumnNorm<N>(a.At(j, k), a.stride, a.rows - j);
}

// Swaps the first of the longest columns from j on to j, in each lane. A NaN counts as longest.
template <class N, class T = typename N::T>
HWY_NOINLINE void BringPivots(const Lanes<N>& a, size_t j, T* permutation) {
  using V = typename N::V;
  const auto if_longer = [](V norm, V longest, V yes, V no) HWY_ATTR {
    return hn::IfThenElse(hn::Or(hn::Gt(norm, longest), hn::IsNaN(norm)), yes, no);
  };
  N longest = N::Both(-1);
  N pivot = N::Both(0);
  for (size_t k = j; k < a.columns; ++k) {
    const N norm = LengthBelow(a, j, k);
    pivot = N::Map(if_longer, norm, longest, N::Both(static_cast<T>(k - j)), pivot);
    longest = N::Map(if_longer, norm, longest, norm, longest);
  }
  SwapColumns(a, j, pivot);
  SwapColumns(Lanes<N>(permutation, 1, a.columns), j, pivot);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
