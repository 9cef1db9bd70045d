// Unblocked Householder QR and back substitution, with one matrix in each lane.
#if defined(LANEOPS_KERNELS_LINALG_LANE_HOUSEHOLDER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_KERNELS_LINALG_LANE_HOUSEHOLDER_INL_H_
#undef LANEOPS_KERNELS_LINALG_LANE_HOUSEHOLDER_INL_H_
#else
#define LANEOPS_KERNELS_LINALG_LANE_HOUSEHOLDER_INL_H_
#endif

#include <algorithm>

#include "kernels/linalg/linalg.h"
#include "kernels/linalg/reflector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

template <class N, class T = typename N::T>
struct Lanes {
  HWY_INLINE explicit Lanes(const LaneMatrix& matrix)
      : data(reinterpret_cast<T*>(matrix.data)),
        rows(matrix.rows),
        columns(matrix.columns),
        stride(matrix.columns * N::kSize) {}

  HWY_INLINE T* At(size_t row, size_t column) const { return data + row * stride + column * N::kSize; }
  HWY_INLINE N operator()(size_t row, size_t column) const { return N::Load(At(row, column)); }

  T* data;
  size_t rows;
  size_t columns;
  size_t stride;
};

// Multiplies kColumns adjacent columns of `rows` entries by I - tau v v^H.
template <size_t kColumns, class N, class T = typename N::T>
HWY_INLINE void ReflectColumns(const T* v, size_t v_stride, N tau, T* c, size_t c_stride, size_t rows) {
  N losses[kColumns];
  for (size_t k = 0; k < kColumns; ++k) losses[k] = N::Load(c + k * N::kSize);
  HWY_UNROLL(1)
  for (size_t i = 1; i < rows; ++i) {
    const N v_i = N::Load(v + i * v_stride);
    for (size_t k = 0; k < kColumns; ++k)
      losses[k] = losses[k].PlusInner(v_i, N::Load(c + i * c_stride + k * N::kSize));
  }
  for (size_t k = 0; k < kColumns; ++k) {
    losses[k] = losses[k] * tau;
    (N::Load(c + k * N::kSize) - losses[k]).Store(c + k * N::kSize);
  }
  HWY_UNROLL(1)
  for (size_t i = 1; i < rows; ++i) {
    const N v_i = N::Load(v + i * v_stride);
    for (size_t k = 0; k < kColumns; ++k) {
      T* const entry = c + i * c_stride + k * N::kSize;
      N::Load(entry).MinusProduct(v_i, losses[k]).Store(entry);
    }
  }
}

// Applies reflector j of `a` to the columns of `c` from `first` on.
template <class N>
HWY_INLINE void ReflectFrom(const Lanes<N>& a, size_t j, N tau, const Lanes<N>& c, size_t first) {
  if ((c.columns - first) % 2 != 0)
    ReflectColumns<1>(a.At(j, j), a.stride, tau, c.At(j, first++), c.stride, a.rows - j);
  for (; first < c.columns; first += 2)
    ReflectColumns<2>(a.At(j, j), a.stride, tau, c.At(j, first), c.stride, a.rows - j);
}

// Negates `value` where R's diagonal entry is negative. Adding 0 keeps a zero from turning into -0.
template <class N>
HWY_INLINE N WithSignOf(N value, N diagonal) {
  using V = typename N::V;
  const auto flip = [](V v, V sign) HWY_ATTR { return hn::Xor(v, hn::And(sign, hn::SignBit(hn::DFromV<V>()))); };
  return N::Map(flip, value, diagonal.RealInBoth()) + N::Both(0);
}

template <class N, class T = typename N::T>
void FactorLanes(const LaneMatrix& a_matrix, std::byte* taus, const LaneMatrix& b_matrix, const LaneMatrix& r_matrix,
                 bool positive) {
  const Lanes<N> a(a_matrix);
  const Lanes<N> b(b_matrix);
  const Lanes<N> r(r_matrix);
  const size_t count = std::min(a.rows, a.columns);
  for (size_t j = 0; j < count; ++j) {
    N tau = N::Both(0);
    if (N::kComplex || j + 1 < a.rows) {
      tau = MakeReflector<N>(a.At(j, j), a.stride, a.rows - j);
      ReflectFrom(a, j, tau.Conjugate(), a, j + 1);
      ReflectFrom(a, j, tau.Conjugate(), b, 0);
    }
    tau.Store(reinterpret_cast<T*>(taus) + j * N::kSize);
  }
  for (size_t i = 0; i < r.rows; ++i) {
    HWY_UNROLL(1)
    for (size_t j = 0; j < r.columns; ++j) {
      N entry = N::Both(0);
      if (j >= i) entry = positive ? WithSignOf(a(i, j), a(i, i)) : a(i, j);
      entry.Store(r.At(i, j));
    }
  }
}

// Applies the reflectors last to first, so that each meets only the columns that a triangular seed has filled so far.
template <class N, class T = typename N::T>
void FormQInLanes(const LaneMatrix& a_matrix, const std::byte* taus, const LaneMatrix& q_matrix, Seed seed,
                  bool positive) {
  const Lanes<N> a(a_matrix);
  const Lanes<N> q(q_matrix);
  const size_t count = std::min(a.rows, a.columns);
  const size_t first_unset = seed == Seed::kIdentity ? 0 : count;
  for (size_t i = first_unset; i < (seed == Seed::kDense ? q.rows : q.columns); ++i) {
    HWY_UNROLL(1)
    for (size_t j = seed == Seed::kDense ? 0 : std::min(i, count); j < q.columns; ++j) {
      N entry = N::Both(i == j ? 1 : 0).Real();
      if (positive && i == j && i < count) entry = WithSignOf(entry, a(i, i));
      entry.Store(q.At(i, j));
    }
  }
  for (size_t j = count; j-- > 0;) {
    const N tau = N::Load(reinterpret_cast<const T*>(taus) + j * N::kSize);
    ReflectFrom(a, j, tau, q, seed == Seed::kDense ? 0 : j + 1);
    if (seed == Seed::kDense) continue;
    const N loss = q(j, j) * tau;
    (q(j, j) - loss).Store(q.At(j, j));
    HWY_UNROLL(1)
    for (size_t i = j + 1; i < q.rows; ++i) N::Both(0).MinusProduct(a(i, j), loss).Store(q.At(i, j));
  }
}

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
