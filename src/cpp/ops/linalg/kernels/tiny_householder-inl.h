// Householder QR of real 2x2, 3x3 and 4x4 matrices, one in each lane. At these sizes loops would cost more than the
// arithmetic, so everything from the caller's memory and back is unrolled.
#if defined(LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_
#undef LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_
#else
#define LANEOPS_LINALG_TINY_HOUSEHOLDER_INL_H_
#endif

#include <bit>
#include <cstring>

#include "ops/linalg/kernels/lane_householder-inl.h"
#include "simd/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// Negates each row of R whose diagonal entry is negative, and that column of Q, which may be null.
template <class N, class T = typename N::T>
LANEOPS_INLINE_IF_NATIVE void MakeDiagonalPositive(T* r_data, T* q_data, size_t side) {
  const Lanes<N> r(r_data, side, side);
  const Lanes<N> q(q_data, side, side);
  for (size_t j = 0; j < side; ++j) {
    const N diagonal = r(j, j);
    for (size_t k = 0; k < side; ++k) {
      WithSignOf(r(j, k), diagonal).Store(r.At(j, k));
      if (q_data != nullptr) WithSignOf(q(k, j), diagonal).Store(q.At(k, j));
    }
  }
}

template <class T, size_t kSide>
class TinyHouseholder {
 public:
  static HWY_NOINLINE void RunGroup(const std::byte* a, std::byte* q, std::byte* r, bool positive) {
    HWY_ALIGN T a_lanes[kEntries * kGroup];
    HWY_ALIGN T q_lanes[kEntries * kGroup];
    Transpose<kGroup, kEntries>(a, a_lanes);
    Step<0>(a_lanes, q_lanes, q != nullptr);
    if (positive) MakeDiagonalPositive<N>(a_lanes, q != nullptr ? q_lanes : nullptr, kSide);
    Transpose<kEntries, kGroup>(a_lanes, r);
    if (q != nullptr) Transpose<kEntries, kGroup>(q_lanes, q);
  }

 private:
  using N = LaneNumber<T, false>;
  static constexpr size_t kGroup = N::kSize;
  static constexpr size_t kEntries = kSide * kSide;
  static constexpr size_t kStride = kSide * kGroup;

  static HWY_INLINE T* At(T* matrix, size_t row, size_t column) { return matrix + row * kStride + column * kGroup; }

  // Dense matrices and lanes are each other's transposes. The last squares overlap those before them.
  template <size_t kRows, size_t kColumns>
  static LANEOPS_INLINE_IF_NATIVE void Transpose(const void* from, void* to) {
    constexpr size_t kHeight = HWY_MIN(std::bit_floor(kRows), kLanes<T>);
    constexpr size_t kBreadth = kMoveVectorBytes / sizeof(T);
    HWY_UNROLL(HWY_ARCH_WASM ? 1 : 4)
    for (size_t i = 0; i < kRows; i += kHeight) {
      const size_t row = HWY_MIN(i, kRows - kHeight);
      HWY_UNROLL(HWY_ARCH_WASM ? 2 : 8)
      for (size_t j = 0; j < kColumns; j += kBreadth) {
        const size_t column = HWY_MIN(j, kColumns - kBreadth);
        TransposeSquares<hwy::MakeUnsigned<T>, hn::CappedTag<uint8_t, kHeight * sizeof(T)>>(
            static_cast<const std::byte*>(from) + (row * kColumns + column) * sizeof(T), kColumns * sizeof(T),
            static_cast<std::byte*>(to) + (column * kRows + row) * sizeof(T), kRows * sizeof(T));
      }
    }
  }

  // Applies reflector j of `a` to the columns of `c` after j.
  template <size_t j>
  static HWY_INLINE void Reflect(T* a, N tau, T* c) {
    HWY_UNROLL(4)
    for (size_t k = j + 1; k < kSide; ++k) {
      N loss = N::Load(At(c, j, k));
      for (size_t i = j + 1; i < kSide; ++i) loss = loss.PlusInner(N::Load(At(a, i, j)), N::Load(At(c, i, k)));
      loss = loss * tau;
      (N::Load(At(c, j, k)) - loss).Store(At(c, j, k));
      for (size_t i = j + 1; i < kSide; ++i) {
        N::Load(At(c, i, k)).MinusProduct(N::Load(At(a, i, j)), loss).Store(At(c, i, k));
      }
    }
  }

  // Factors on the way down, and forms Q on the way back.
  template <size_t j>
  static HWY_INLINE void Step(T* a, T* q, bool wants_q) {
    N tau = N::Both(0);
    if constexpr (j + 1 < kSide) {
      tau = MakeReflector<N, kSide - j>(At(a, j, j), kStride);
      Reflect<j>(a, tau, a);
      Step<j + 1>(a, q, wants_q);
    }
    if (wants_q) {
      for (size_t k = j + 1; k < kSide; ++k) N::Both(0).Store(At(q, j, k));
      Reflect<j>(a, tau, q);
      (N::Both(1) - tau).Store(At(q, j, j));
      for (size_t i = j + 1; i < kSide; ++i) N::Both(0).MinusProduct(N::Load(At(a, i, j)), tau).Store(At(q, i, j));
    }
    for (size_t i = j + 1; i < kSide; ++i) N::Both(0).Store(At(a, i, j));
  }
};

template <class T>
void FactorTiny(const TinyMatrices& matrices, bool positive) {
  constexpr size_t kGroup = LaneNumber<T, false>::kSize;
  constexpr size_t kLargestGroupBytes = kGroup * 16 * sizeof(T);
  const size_t side = matrices.side;
  const auto run = side == 2 ? TinyHouseholder<T, 2>::RunGroup
                             : (side == 3 ? TinyHouseholder<T, 3>::RunGroup : TinyHouseholder<T, 4>::RunGroup);
  const size_t group_bytes = kGroup * side * side * sizeof(T);
  const size_t all_bytes = matrices.count * side * side * sizeof(T);
  size_t offset = 0;
  HWY_UNROLL(1)
  for (; offset + group_bytes <= all_bytes; offset += group_bytes) {
    run(matrices.a + offset, matrices.q ? matrices.q + offset : nullptr, matrices.r + offset, positive);
  }
  const size_t bytes = all_bytes - offset;
  if (bytes == 0) return;
  std::byte a_then_r[kLargestGroupBytes] = {};
  std::byte q[kLargestGroupBytes];
  std::memcpy(a_then_r, matrices.a + offset, bytes);
  run(a_then_r, matrices.q ? q : nullptr, a_then_r, positive);
  std::memcpy(matrices.r + offset, a_then_r, bytes);
  if (matrices.q) std::memcpy(matrices.q + offset, q, bytes);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
