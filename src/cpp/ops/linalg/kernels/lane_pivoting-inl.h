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

// Rows or columns: `count` of them, `stride` apart, each with `length` elements that are `step` apart.
struct LaneLines {
  size_t count;
  size_t stride;
  size_t length;
  size_t step;
};

// In each lane, exchanges the first line with the one that `pivot` numbers.
template <class N, class T = typename N::T>
LANEOPS_INLINE_IF_NATIVE void SwapWithFirst(T* first, const LaneLines& lines, const N& pivot) {
  using V = typename N::V;
  const hn::DFromV<V> d;
  const auto [count, stride, length, step] = lines;
  const N wanted = pivot;
  V index = hn::Zero(d);
  for (size_t i = 1; i < count; ++i) {
    index = index + hn::Set(d, 1);
    const auto is_wanted = [index](V pivots) HWY_ATTR { return hn::Eq(pivots, index); };
    // With more lines than lanes, most are wanted by none.
    if (count > N::kSize && hn::AllFalse(d, hn::Or(is_wanted(wanted.v[0]), is_wanted(wanted.v[1])))) continue;
    const auto choose = [&](V pivots, V yes, V no) HWY_ATTR { return hn::IfThenElse(is_wanted(pivots), yes, no); };
    T* top = first;
    HWY_UNROLL(1)
    for (size_t k = 0; k < length; ++k, top += step) {
      const N upper = N::Load(top);
      const N lower = N::Load(top + i * stride);
      N::Map(choose, wanted, lower, upper).Store(top);
      N::Map(choose, wanted, upper, lower).Store(top + i * stride);
    }
  }
}

// Exchanges column j with the one that is `pivot` further on.
template <class N>
HWY_INLINE void SwapColumns(const Lanes<N>& a, size_t j, const N& pivot) {
  SwapWithFirst(a.At(0, j), {a.columns - j, N::kSize, a.rows, a.stride}, pivot);
}

// The same for rows, from column `first` on.
template <class N>
HWY_INLINE void SwapRows(const Lanes<N>& a, size_t j, const N& pivot, size_t first = 0) {
  SwapWithFirst(a.At(j, first), {a.rows - j, a.stride, a.columns - first, N::kSize}, pivot);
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
