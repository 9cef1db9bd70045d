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

// Swaps the first of the longest columns from j on to j, in each lane. A NaN counts as longest.
template <class N, class T = typename N::T>
HWY_NOINLINE void BringPivots(const Lanes<N>& a, size_t j, T* permutation) {
  using V = typename N::V;
  const auto is_longer = [](V norm, V longest) HWY_ATTR { return hn::Or(hn::Gt(norm, longest), hn::IsNaN(norm)); };
  N longest = N::Both(-1);
  N pivot = N::Both(0);
  for (size_t k = j; k < a.columns; ++k) {
    const N norm = ColumnNorm<N>(a.At(j, k), a.stride, a.rows - j);
    const auto choose = [&](V norms, V best, V next, V kept)
                            HWY_ATTR { return hn::IfThenElse(is_longer(norms, best), next, kept); };
    pivot = N::Map(choose, norm, longest, N::Both(static_cast<T>(k)), pivot);
    longest = N::Map(choose, norm, longest, norm, longest);
  }
  for (size_t k = j + 1; k < a.columns; ++k) {
    const auto choose = [k](V pivots, V swapped, V kept) HWY_ATTR {
      return hn::IfThenElse(hn::Eq(pivots, hn::Set(hn::DFromV<V>(), static_cast<T>(k))), swapped, kept);
    };
    HWY_UNROLL(1)
    for (size_t i = 0; i <= a.rows; ++i) {
      T* const row = i < a.rows ? a.At(i, 0) : permutation;
      const N left = N::Load(row + j * N::kSize);
      const N right = N::Load(row + k * N::kSize);
      N::Map(choose, pivot, right, left).Store(row + j * N::kSize);
      N::Map(choose, pivot, left, right).Store(row + k * N::kSize);
    }
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
