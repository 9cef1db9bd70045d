// Transposition in registers, which takes no shuffle across the 16-byte blocks of a wide vector.
#if defined(LANEOPS_SIMD_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_TRANSPOSE_INL_H_
#undef LANEOPS_SIMD_TRANSPOSE_INL_H_
#else
#define LANEOPS_SIMD_TRANSPOSE_INL_H_
#endif

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "hwy/highway.h"
#include "simd/move_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE hn::Vec<D> LoadBytes(D d, const std::byte* from) {
  return hn::LoadU(d, reinterpret_cast<const uint8_t*>(from));
}

template <class V>
HWY_INLINE void StoreBytes(V bytes, std::byte* to) {
  hn::StoreU(bytes, hn::DFromV<V>(), reinterpret_cast<uint8_t*>(to));
}

// Riffles the two halves of `rows` together kRounds times, within each 16 bytes. That transposes a matrix of
// 2^kRounds rows, whatever their length.
template <int kRounds, class V, size_t kCount>
HWY_INLINE void PerfectShuffle(V (&rows)[kCount]) {
  const hn::DFromV<V> d;
  HWY_UNROLL(5)
  for (int round = 0; round < kRounds; ++round) {
    V shuffled[kCount];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kCount / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + (kCount / 2)]);
      shuffled[(2 * i) + 1] = hn::InterleaveUpper(d, rows[i], rows[i + (kCount / 2)]);
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < kCount; ++i) rows[i] = shuffled[i];
  }
}

// A vector whose blocks of 16 bytes are `stride` apart.
template <class D>
HWY_INLINE hn::Vec<D> LoadBlocks(D d, const std::byte* from, ptrdiff_t stride) {
  if constexpr (hn::MaxLanes(D()) == kMoveVectorBytes) {
    return LoadBytes(d, from);
  } else {
    const hn::Half<D> half;
    constexpr ptrdiff_t kBlocks = hn::MaxLanes(half) / kMoveVectorBytes;
    return hn::Combine(d, LoadBlocks(half, from + (kBlocks * stride), stride), LoadBlocks(half, from, stride));
  }
}

// Transposes a column of squares, each in its own 16 bytes of the vectors. D is a tag of bytes.
template <class T, class D>
HWY_INLINE void TransposeSquares(const std::byte* from, ptrdiff_t from_stride, std::byte* to, ptrdiff_t to_stride) {
  const hn::Repartition<T, D> d;
  constexpr size_t kSide = kMoveVectorBytes / sizeof(T);
  hn::Vec<decltype(d)> rows[kSide];
  HWY_UNROLL(16)
  for (ptrdiff_t i = 0; i < std::ssize(rows); ++i) {
    rows[i] = hn::BitCast(d, LoadBlocks(D(), from + (i * from_stride), std::ssize(rows) * from_stride));
  }
  PerfectShuffle<std::countr_zero(kSide)>(rows);
  HWY_UNROLL(16)
  for (ptrdiff_t i = 0; i < std::ssize(rows); ++i) StoreBytes(hn::BitCast(D(), rows[i]), to + (i * to_stride));
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
