// Gaussian elimination and Cholesky with one matrix in each lane.
#if defined(LANEOPS_LINALG_LANE_ELIMINATION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LANE_ELIMINATION_INL_H_
#undef LANEOPS_LINALG_LANE_ELIMINATION_INL_H_
#else
#define LANEOPS_LINALG_LANE_ELIMINATION_INL_H_
#endif

#include "ops/linalg/kernels/lane_pivoting-inl.h"
#include "ops/linalg/kernels/solver_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// Writes u^-1 b to `x`, which may be `b`, for the upper triangle of `u`. A `b` without rows is the identity.
template <class N>
LANEOPS_INLINE_IF_NATIVE void SubstituteBack(const Lanes<N>& u, const Lanes<N>& b, const Lanes<N>& x) {
  for (size_t i = x.rows; i-- > 0;) {
    const Divisor<N> diagonal(u(i, i));
    for (size_t k = 0; k < x.columns; ++k) {
      N rest = b.rows > 0 ? b(i, k) : N::Both(i == k ? 1 : 0).Real();
      HWY_UNROLL(1)
      for (size_t j = x.rows - 1; j > i; --j) rest = rest.MinusProduct(u(i, j), x(j, k));
      diagonal.Divide(rest).Store(x.At(i, k));
    }
  }
}

// Takes `multiple` times row j from row i, from column `first` on.
template <class N>
HWY_INLINE void TakeRow(const Lanes<N>& a, size_t i, size_t j, N multiple, size_t first) {
  HWY_UNROLL(1)
  for (size_t k = first; k < a.columns; ++k) a(i, k).MinusProduct(multiple, a(j, k)).Store(a.At(i, k));
}

template <class N, class T = typename N::T>
void SolveInLanes(const LaneTask& task) {
  const Lanes<N> a(task.operands[0]);
  const Lanes<N> x(task.operands[2]);
  const bool inverts = task.operands[1].rows == 0;
  const Lanes<N> b(task.operands[inverts ? 2 : 1]);
  const size_t n = a.rows;
  for (size_t i = 0; inverts && i < n; ++i) {
    HWY_UNROLL(1)
    for (size_t k = 0; k < n; ++k) N::Both(i == k ? 1 : 0).Real().Store(b.At(i, k));
  }
  for (size_t j = 0; j < n && task.form != MatrixForm::kUpper; ++j) {
    if (task.form == MatrixForm::kUnitUpper) {
      N::Both(1).Real().Store(a.At(j, j));
      continue;
    }
    if (j + 1 < n) {
      N largest = Magnitude(a(j, j));
      N pivot = N::Both(0);
      N index = pivot;
      HWY_UNROLL(1)
      for (size_t i = j + 1; i < n; ++i) {
        index = index + N::Both(1);
        pivot = IfGreater(Magnitude(a(i, j)), largest, index, pivot);
        largest = Larger(largest, Magnitude(a(i, j)));
      }
      SwapRows(a, j, pivot, j);
      SwapRows(b, j, pivot);
    }
    UsableAsPivot(a(j, j)).Store(a.At(j, j));
    const Divisor<N> diagonal(a(j, j));
    for (size_t i = j + 1; i < n; ++i) {
      const N multiple = diagonal.Divide(a(i, j));
      TakeRow(a, i, j, multiple, j + 1);
      TakeRow(b, i, j, multiple, 0);
    }
  }
  SubstituteBack(a, b, x);
}

// kSide, unless it is 0, is the side. Loops then unroll, and leave the next group room to overlap with this one.
template <class N, size_t kSide = 0, class T = typename N::T>
void CholeskyInLanes(const LaneTask& task) {
  const size_t n = kSide > 0 ? kSide : task.operands[0].rows;
  if constexpr (kSide == 0 && !N::kComplex && !HWY_ARCH_WASM) {
    if (n == 3) return CholeskyInLanes<N, 3>(task);
    if (n == 4) return CholeskyInLanes<N, 4>(task);
  }
  const Lanes<N> a(reinterpret_cast<T*>(task.operands[0].data), n, n);
  const Lanes<N> l(reinterpret_cast<T*>(task.operands[1].data), n, n);
  // NaN once a root has been zero or not finite.
  N zero = N::Both(0);
  HWY_UNROLL(kSide > 0 ? 4 : 1)
  for (size_t j = 0; j < n; ++j) {
    const auto rest_of = [&](size_t i) HWY_ATTR {
      N rest = a(i, j);
      HWY_UNROLL(kSide > 0 ? 4 : 1)
      for (size_t k = 0; k < j; ++k) rest = rest.MinusProduct(a(i, k), a(j, k).Conjugate());
      return rest;
    };
    const N root = SquareRoot(rest_of(j).RealInBoth());
    const N reciprocal = N::Both(1).Over(root);
    zero = zero + root.Scaled(reciprocal).Scaled(zero);
    root.Real().Store(a.At(j, j));
    for (size_t i = j + 1; i < n; ++i) rest_of(i).Scaled(reciprocal).Store(a.At(i, j));
  }
  for (size_t i = 0; i < n; ++i) {
    HWY_UNROLL(kSide > 0 ? 4 : 1)
    for (size_t j = 0; j < n; ++j) (j <= i ? a(i, j) + zero : zero).Store(l.At(i, j));
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
