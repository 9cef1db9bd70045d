// Between a full group of dense matrices and lanes, which are each other's transposes.
#if defined(LANEOPS_LINALG_LANE_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LANE_TRANSPOSE_INL_H_
#undef LANEOPS_LINALG_LANE_TRANSPOSE_INL_H_
#else
#define LANEOPS_LINALG_LANE_TRANSPOSE_INL_H_
#endif

#include <bit>

#include "ops/linalg/kernels/linalg_kernels.h"
#include "ops/linalg/kernels/number-inl.h"
#include "simd/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// Stores each 16 bytes of a vector `stride` after the last.
template <class V>
HWY_INLINE void StoreBlocks(V bytes, std::byte* to, ptrdiff_t stride) {
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) == kMoveVectorBytes) {
    StoreBytes(bytes, to);
  } else {
    const hn::Half<hn::DFromV<V>> half;
    constexpr ptrdiff_t kBlocks = hn::MaxLanes(half) / kMoveVectorBytes;
    StoreBlocks(hn::LowerHalf(half, bytes), to, stride);
    StoreBlocks(hn::UpperHalf(half, bytes), to + kBlocks * stride, stride);
  }
}

// Moves `reals` reals, at least 16 bytes, of each matrix. The matrices are `stride` bytes apart.
template <class N, bool kPacks, class T = typename N::T>
LANEOPS_INLINE_IF_NATIVE void TransposeGroup(std::byte* dense, ptrdiff_t stride, std::byte* lanes, size_t reals) {
  using Bytes = hn::Repartition<uint8_t, Tag<T>>;
  constexpr ptrdiff_t kBreadth = kMoveVectorBytes / sizeof(T);
  constexpr ptrdiff_t kGroup = N::kComplex ? N::kSize / 2 : N::kSize;
  constexpr ptrdiff_t kLaneStride = kGroup * sizeof(T);
  // More matrices at once than this could evict each other from the cache.
  constexpr ptrdiff_t kAtOnce = HWY_MAX(ptrdiff_t{kLanes<T>}, HWY_MIN(kGroup, 8));
  for (ptrdiff_t first = 0; first < kGroup; first += kAtOnce) {
    HWY_UNROLL(HWY_ARCH_WASM ? 1 : 2)
    for (size_t next = 0; next < reals; next += kBreadth) {
      // The last squares overlap those before them.
      const size_t real = HWY_MIN(next, reals - kBreadth);
      HWY_UNROLL(2)
      for (ptrdiff_t matrix = first; matrix < first + kAtOnce; matrix += kLanes<T>) {
        std::byte* const in_rows = dense + matrix * stride + real * sizeof(T);
        std::byte* const in_lanes = lanes + real * kLaneStride + matrix * sizeof(T);
        if constexpr (kPacks) {
          TransposeSquares<T, Bytes>(in_rows, stride, in_lanes, kLaneStride);
        } else {
          Vec<T> rows[kBreadth];
          for (ptrdiff_t i = 0; i < kBreadth; ++i)
            rows[i] = hn::BitCast(Tag<T>(), LoadBytes(Bytes(), in_lanes + i * kLaneStride));
          PerfectShuffle<std::countr_zero(size_t{kBreadth})>(rows);
          for (ptrdiff_t i = 0; i < kBreadth; ++i)
            StoreBlocks(hn::BitCast(Bytes(), rows[i]), in_rows + i * stride, kBreadth * stride);
        }
      }
    }
  }
}

template <class N>
void TransposeGroups(const LaneMove& move) {
  const auto [dense, stride, lanes, group_bytes, groups, reals, packs] = move;
  constexpr ptrdiff_t kGroup = N::kComplex ? N::kSize / 2 : N::kSize;
  HWY_UNROLL(1)
  for (ptrdiff_t group = 0; group < groups; ++group) {
    if (packs) {
      TransposeGroup<N, true>(dense + group * kGroup * stride, stride, lanes + group * group_bytes, reals);
    } else {
      TransposeGroup<N, false>(dense + group * kGroup * stride, stride, lanes + group * group_bytes, reals);
    }
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
