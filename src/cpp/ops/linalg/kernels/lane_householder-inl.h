// Unblocked Householder QR with one matrix in each lane.
#if defined(LANEOPS_LINALG_LANE_HOUSEHOLDER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LANE_HOUSEHOLDER_INL_H_
#undef LANEOPS_LINALG_LANE_HOUSEHOLDER_INL_H_
#else
#define LANEOPS_LINALG_LANE_HOUSEHOLDER_INL_H_
#endif

#include <algorithm>

#include "ops/linalg/kernels/lane_pivoting-inl.h"
#include "ops/linalg/kernels/reflector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// One or two successive reflectors, which have `rows` rows from the first one's diagonal entry at `v` on. Two at once
// halve the loads and stores of what they act on.
template <class N, size_t kCount, class T = typename N::T>
struct LaneReflectors {
  // Multiplies kColumns adjacent columns by the reflectors' product or its adjoint.
  template <size_t kColumns>
  HWY_INLINE void Apply(T* c, size_t c_stride, bool adjoint) const {
    // First each column's inner product with each reflector, then the multiple of that reflector that it loses.
    N losses[kColumns][kCount];
    for (size_t k = 0; k < kColumns; ++k) {
      for (size_t j = 0; j < kCount; ++j) losses[k][j] = N::Load(c + j * c_stride + k * N::kSize);
      if constexpr (kCount == 2) losses[k][0] = losses[k][0].PlusInner(N::Load(v + stride), losses[k][1]);
    }
    ForEachRowBelow<kColumns>(c, c_stride, [&](const N(&v_i)[kCount], size_t k, T* entry) HWY_ATTR {
      for (size_t j = 0; j < kCount; ++j) losses[k][j] = losses[k][j].PlusInner(v_i[j], N::Load(entry));
    });

    for (size_t k = 0; k < kColumns; ++k) {
      N(&loss)[kCount] = losses[k];
      if constexpr (kCount == 1) {
        loss[0] = loss[0] * Tau(0, adjoint);
      } else {
        if (adjoint) {
          loss[0] = loss[0] * Tau(0, true);
          loss[1] = loss[1].MinusProduct(N::Load(taus + 2 * N::kSize), loss[0]) * Tau(1, true);
        } else {
          loss[1] = loss[1] * Tau(1, false);
          loss[0] = loss[0].MinusProduct(N::Load(taus + 2 * N::kSize).Conjugate(), loss[1]) * Tau(0, false);
        }
        T* const second = c + c_stride + k * N::kSize;
        (N::Load(second).MinusProduct(N::Load(v + stride), loss[0]) - loss[1]).Store(second);
      }
      (N::Load(c + k * N::kSize) - loss[0]).Store(c + k * N::kSize);
    }
    ForEachRowBelow<kColumns>(c, c_stride, [&](const N(&v_i)[kCount], size_t k, T* entry) HWY_ATTR {
      N rest = N::Load(entry);
      for (size_t j = 0; j < kCount; ++j) rest = rest.MinusProduct(v_i[j], losses[k][j]);
      rest.Store(entry);
    });
  }

  // The same for the columns of `c` from `first` on; the reflectors start in `row`.
  LANEOPS_INLINE_IF_NATIVE void ApplyFrom(const Lanes<N>& c, size_t row, size_t first, bool adjoint) const {
    constexpr size_t kColumns = N::kComplex && HWY_ARCH_WASM ? 1 : kCount;
    for (; first + kColumns <= c.columns; first += kColumns) Apply<kColumns>(c.At(row, first), c.stride, adjoint);
    if (kColumns > 1 && first < c.columns) Apply<1>(c.At(row, first), c.stride, adjoint);
  }

  HWY_INLINE N Tau(size_t j, bool adjoint) const {
    const N tau = N::Load(taus + j * N::kSize);
    return adjoint ? tau.Conjugate() : tau;
  }

  template <size_t kColumns, class Fn>
  HWY_INLINE void ForEachRowBelow(T* c, size_t c_stride, Fn fn) const {
    HWY_UNROLL(1)
    for (size_t i = kCount; i < rows; ++i) {
      N v_i[kCount];
      for (size_t j = 0; j < kCount; ++j) v_i[j] = N::Load(v + i * stride + j * N::kSize);
      for (size_t k = 0; k < kColumns; ++k) fn(v_i, k, c + i * c_stride + k * N::kSize);
    }
  }

  const T* v;
  size_t stride;
  size_t rows;
  const T* taus;  // for two, followed by the inner product of the second with the first
};

// A pair of reflectors takes three elements: two taus and an inner product.
template <class N, class T>
HWY_INLINE T* TauAt(T* taus, size_t j) {
  return taus + (j + j / 2) * N::kSize;
}

template <size_t kCount, class N, class T = typename N::T>
HWY_INLINE LaneReflectors<N, kCount> ReflectorsAt(const Lanes<N>& a, const T* taus, size_t j) {
  return {a.At(j, j), a.stride, a.rows - j, TauAt<N>(taus, j)};
}

template <class N>
HWY_INLINE N MakeLaneReflector(const Lanes<N>& a, size_t j) {
  if constexpr (HWY_ARCH_WASM) return MakeAnyReflector<N>(a.At(j, j), a.stride, a.rows - j);
  return MakeReflector<N>(a.At(j, j), a.stride, a.rows - j);
}

// Negates `value` where R's diagonal entry is negative. Adding 0 keeps a zero from turning into -0.
template <class N>
HWY_INLINE N WithSignOf(N value, N diagonal) {
  using V = typename N::V;
  const auto flip = [](V v, V sign) HWY_ATTR { return hn::Xor(v, hn::And(sign, hn::SignBit(hn::DFromV<V>()))); };
  return N::Map(flip, value, diagonal.RealInBoth()) + N::Both(0);
}

template <class N, class T = typename N::T>
void FactorLanes(const LaneFactors& factors, const LaneMatrix& b_matrix, const LaneMatrix& r_matrix,
                 std::byte* permutation_memory) {
  const Lanes<N> a(factors.a);
  const Lanes<N> b(b_matrix);
  const Lanes<N> r(r_matrix);
  T* const taus = reinterpret_cast<T*>(factors.taus);
  T* const permutation = reinterpret_cast<T*>(permutation_memory);
  const bool positive = factors.positive;
  const bool pivoting = permutation != nullptr;
  HWY_UNROLL(1)
  for (size_t j = 0; pivoting && j < a.columns; ++j) N::Both(static_cast<T>(j)).Store(permutation + j * N::kSize);

  const size_t count = std::min(a.rows, a.columns);
  for (size_t j = 0; j < count; ++j) {
    if (pivoting) BringPivots(a, j, permutation);
    MakeLaneReflector(a, j).Store(TauAt<N>(taus, j));
    if (j % 2 == 1) {
      N inner = a(j, j - 1);
      ForEachRow<0>(j + 1, a.rows, [&](size_t i) HWY_ATTR { inner = inner.PlusInner(a(i, j), a(i, j - 1)); });
      inner.Store(TauAt<N>(taus, j) + N::kSize);
    }
    // The first of a pair waits for the second, except in the second's own column. A pivot cannot wait.
    if (!pivoting && j % 2 == 0 && j + 1 < count) {
      ReflectorsAt<1>(a, taus, j).ApplyFrom(a.Left(j + 2), j, j + 1, true);
      continue;
    }
    const auto reflect = [&](const Lanes<N>& c, size_t first) HWY_ATTR {
      if (!pivoting && j % 2 == 1) return ReflectorsAt<2>(a, taus, j - 1).ApplyFrom(c, j - 1, first, true);
      ReflectorsAt<1>(a, taus, j).ApplyFrom(c, j, first, true);
    };
    if (j + 1 < a.columns) reflect(a, j + 1);
    if (b.columns > 0) reflect(b, 0);
  }

  for (size_t i = 0; i < r.rows; ++i) {
    T* entry = r.At(i, 0);
    HWY_UNROLL(1)
    for (T* const diagonal = r.At(i, std::min(i, r.columns)); entry < diagonal; entry += N::kSize)
      N::Both(0).Store(entry);
    const T* from = a.At(i, i);
    HWY_UNROLL(1)
    for (T* const end = r.At(i, r.columns); entry < end; entry += N::kSize, from += N::kSize)
      N::Load(from).Store(entry);
    HWY_UNROLL(1)
    for (size_t j = i; positive && j < r.columns; ++j) WithSignOf(r(i, j), a(i, i)).Store(r.At(i, j));
  }
}

// Applies the reflectors last to first, so that each meets only the columns that a triangular seed has filled so far.
template <class N, class T = typename N::T>
void FormQInLanes(const LaneFactors& factors, const LaneMatrix& q_matrix, Seed seed) {
  const Lanes<N> a(factors.a);
  const bool positive = factors.positive;
  const Lanes<N> q(q_matrix);
  const size_t count = std::min(a.rows, a.columns);
  // Fills in the seed, except below the diagonal of a column that its own reflector is about to overwrite.
  const size_t first_unset = seed == Seed::kIdentity ? 0 : count;
  for (size_t i = first_unset; i < (seed == Seed::kDense ? q.rows : q.columns); ++i) {
    HWY_UNROLL(1)
    for (size_t j = seed == Seed::kDense ? 0 : std::min(i, count); j < q.columns; ++j) {
      N entry = N::Both(i == j ? 1 : 0).Real();
      if (positive && i == j && i < count) entry = WithSignOf(entry, a(i, i));
      entry.Store(q.At(i, j));
    }
  }
  const T* const taus = reinterpret_cast<const T*>(factors.taus);
  for (size_t j = count; j-- > 0;) {
    const size_t first = seed == Seed::kDense ? 0 : j + 1;
    if (j % 2 == 1) {
      ReflectorsAt<2>(a, taus, j - 1).ApplyFrom(q, j - 1, first, false);
    } else {
      // The second of a pair has left only its own column to the first.
      const size_t own = first == 0 ? 0 : first + 1;
      ReflectorsAt<1>(a, taus, j).ApplyFrom(q.Left(j + 1 < count ? own : q.columns), j, first, false);
    }
    if (seed == Seed::kDense) continue;
    const N loss = q(j, j) * N::Load(TauAt<N>(taus, j));
    (q(j, j) - loss).Store(q.At(j, j));
    HWY_UNROLL(1)
    for (size_t i = j + 1; i < q.rows; ++i) N::Both(0).MinusProduct(a(i, j), loss).Store(q.At(i, j));
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
