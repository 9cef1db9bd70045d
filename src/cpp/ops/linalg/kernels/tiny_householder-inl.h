// Householder QR of real 2x2, 3x3 and 4x4 matrices, one in each lane. At these sizes loops would cost more than the
// arithmetic, so everything from the caller's memory and back is unrolled.
#if defined(LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_
#undef LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_
#else
#define LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_
#endif

#include <cstring>

#include "ops/linalg/kernels/lane_householder-inl.h"
#include "ops/linalg/kernels/lane_transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// Natively kSide is the side. WebAssembly, where it is 0, has one copy for all three: a matrix's last steps are those
// of a smaller one.
template <class T, size_t kSide>
class TinyHouseholder {
 public:
  static HWY_NOINLINE void RunGroup(const std::byte* a, std::byte* q, std::byte* r, size_t given_side, bool positive) {
    const size_t side = kSide > 0 ? kSide : given_side;
    HWY_ALIGN T a_lanes[kMostEntries * kGroup];
    HWY_ALIGN T q_lanes[kMostEntries * kGroup];
    const Corners corners = {{a_lanes, side, side}, {q_lanes, side, side}};
    Transpose</*kPacks=*/true>(const_cast<std::byte*>(a), a_lanes, side * side);
    N taus[3] = {};
    if (side > 3) taus[2] = corners.template Factor<4>();
    if (side > 2) taus[1] = corners.template Factor<3>();
    taus[0] = corners.template Factor<2>();
    if (q != nullptr) N::Both(1).Store(corners.q.At(side - 1, side - 1));
    corners.template Finish<2>(taus[0], q != nullptr);
    if (side > 2) corners.template Finish<3>(taus[1], q != nullptr);
    if (side > 3) corners.template Finish<4>(taus[2], q != nullptr);
    if (positive) corners.MakePositive(q != nullptr);
    Transpose</*kPacks=*/false>(r, a_lanes, side * side);
    if (q != nullptr) Transpose</*kPacks=*/false>(q, q_lanes, side * side);
  }

 private:
  using N = LaneNumber<T, false>;
  static constexpr size_t kGroup = N::kSize;
  static constexpr size_t kMostEntries = kSide > 0 ? kSide* kSide : 16;

  template <bool kPacks>
  static HWY_INLINE void Transpose(std::byte* dense, T* lanes, size_t entries) {
    TransposeGroup<N, kPacks>(dense, static_cast<ptrdiff_t>(entries * sizeof(T)), reinterpret_cast<std::byte*>(lanes),
                              entries);
  }

  // Each step works on the last kSize rows and columns.
  struct Corners {
    template <size_t kSize>
    HWY_INLINE N Factor() const {
      const N tau = MakeReflector<N, kSize>(At<kSize>(a, 0, 0), a.stride);
      Reflect<kSize, /*kHasTopRow=*/true>(tau, a);
      return tau;
    }

    // Adds a row and a column to Q, and clears the reflector out of R.
    template <size_t kSize>
    HWY_INLINE void Finish(N tau, bool wants_q) const {
      if (wants_q) {
        Reflect<kSize, /*kHasTopRow=*/false>(tau, q);
        (N::Both(1) - tau).Store(At<kSize>(q, 0, 0));
        for (size_t i = 1; i < kSize; ++i)
          N::Both(0).MinusProduct(N::Load(At<kSize>(a, i, 0)), tau).Store(At<kSize>(q, i, 0));
      }
      for (size_t i = 1; i < kSize; ++i) N::Both(0).Store(At<kSize>(a, i, 0));
    }

    // Applies the reflector in the first column of `a` to the other columns of `c`.
    template <size_t kSize, bool kHasTopRow>
    HWY_INLINE void Reflect(N tau, const Lanes<N>& c) const {
      N v[kSize];
      for (size_t i = 1; i < kSize; ++i) v[i] = N::Load(At<kSize>(a, i, 0));
      HWY_UNROLL(4)
      for (size_t k = 1; k < kSize; ++k) {
        N column[kSize];
        for (size_t i = 0; i < kSize; ++i) column[i] = i > 0 || kHasTopRow ? N::Load(At<kSize>(c, i, k)) : N::Both(0);
        N loss = column[0];
        for (size_t i = 1; i < kSize; ++i) loss = loss.PlusInner(v[i], column[i]);
        loss = loss * tau;
        (column[0] - loss).Store(At<kSize>(c, 0, k));
        for (size_t i = 1; i < kSize; ++i) column[i].MinusProduct(v[i], loss).Store(At<kSize>(c, i, k));
      }
    }

    // Negates each row of R whose diagonal entry is negative, and that column of Q.
    HWY_INLINE void MakePositive(bool wants_q) const {
      for (size_t j = 0; j < a.rows; ++j) {
        const N diagonal = a(j, j);
        HWY_UNROLL(1)
        for (size_t k = 0; k < a.rows; ++k) {
          WithSignOf(a(j, k), diagonal).Store(a.At(j, k));
          if (wants_q) WithSignOf(q(k, j), diagonal).Store(q.At(k, j));
        }
      }
    }

    template <size_t kSize>
    static HWY_INLINE T* At(const Lanes<N>& matrix, size_t row, size_t column) {
      return matrix.At(matrix.rows - kSize + row, matrix.rows - kSize) + column * kGroup;
    }

    Lanes<N> a;
    Lanes<N> q;
  };
};

template <class T>
void FactorTiny(const TinyMatrices& matrices, bool positive) {
  constexpr size_t kGroup = LaneNumber<T, false>::kSize;
  constexpr size_t kLargestGroupBytes = kGroup * 16 * sizeof(T);
  const size_t side = matrices.side;
  auto run = TinyHouseholder < T, HWY_ARCH_WASM ? 0 : 4 > ::RunGroup;
  if constexpr (!HWY_ARCH_WASM) {
    if (side < 4) run = side == 2 ? TinyHouseholder<T, 2>::RunGroup : TinyHouseholder<T, 3>::RunGroup;
  }
  const size_t group_bytes = kGroup * side * side * sizeof(T);
  const size_t all_bytes = matrices.count * side * side * sizeof(T);
  size_t offset = 0;
  HWY_UNROLL(1)
  for (; offset + group_bytes <= all_bytes; offset += group_bytes) {
    run(matrices.a + offset, matrices.q ? matrices.q + offset : nullptr, matrices.r + offset, side, positive);
  }
  const size_t bytes = all_bytes - offset;
  if (bytes == 0) return;
  std::byte a_then_r[kLargestGroupBytes] = {};
  std::byte q[kLargestGroupBytes];
  std::memcpy(a_then_r, matrices.a + offset, bytes);
  run(a_then_r, matrices.q ? q : nullptr, a_then_r, side, positive);
  std::memcpy(matrices.r + offset, a_then_r, bytes);
  if (matrices.q) std::memcpy(matrices.q + offset, q, bytes);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
