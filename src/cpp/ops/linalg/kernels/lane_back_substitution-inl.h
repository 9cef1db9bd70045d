// Back substitution with one matrix in each lane, and the norms that say how well conditioned it was.
#if defined(LANEOPS_LINALG_LANE_BACK_SUBSTITUTION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LANE_BACK_SUBSTITUTION_INL_H_
#undef LANEOPS_LINALG_LANE_BACK_SUBSTITUTION_INL_H_
#else
#define LANEOPS_LINALG_LANE_BACK_SUBSTITUTION_INL_H_
#endif

#include <algorithm>

#include "ops/linalg/kernels/lane_matrix-inl.h"
#include "ops/linalg/kernels/reflector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

template <class N, class T = typename N::T>
void SolveInLanes(const LaneMatrix& r_matrix, const LaneMatrix& b_matrix, std::byte* scratch, double* condition) {
  const Lanes<N> r(r_matrix);
  const Lanes<N> b(b_matrix);
  const size_t n = r.columns;
  for (size_t i = n; i-- > 0;) {
    for (size_t k = 0; k < b.columns; ++k) {
      N rest = b(i, k);
      HWY_UNROLL(1)
      for (size_t j = i + 1; j < n; ++j) rest = rest.MinusProduct(r(i, j), b(j, k));
      rest.Over(r(i, i).RealInBoth()).Store(b.At(i, k));
    }
  }

  const auto larger = [](typename N::V a, typename N::V b) HWY_ATTR { return MaxOrNaN(a, b); };
  T* const reciprocals = reinterpret_cast<T*>(scratch);
  T* const inverse_row = reciprocals + n * N::kSize;
  N column_norm = N::Both(0);
  N row_norm = N::Both(0);
  for (size_t i = n; i-- > 0;) {
    N::Both(1).Over(r(i, i).RealInBoth()).Store(reciprocals + i * N::kSize);
    for (size_t j = i; j < n; ++j) {
      N rest = N::Both(i == j ? 1 : 0).Real();
      HWY_UNROLL(1)
      for (size_t k = i; k < j; ++k) rest = rest.MinusProduct(N::Load(inverse_row + k * N::kSize), r(k, j));
      rest.Scaled(N::Load(reciprocals + j * N::kSize)).Store(inverse_row + j * N::kSize);
    }
    column_norm = N::Map(larger, column_norm, ScaledSquares(r.At(0, i), r.stride, i + 1, N::Both(1)));
    row_norm = N::Map(larger, row_norm, ScaledSquares(inverse_row + i * N::kSize, N::kSize, n - i, N::Both(1)));
  }
  column_norm.Scaled(row_norm).Store(reciprocals);
  std::copy_n(reciprocals, N::kComplex ? N::kSize / 2 : N::kSize, condition);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
