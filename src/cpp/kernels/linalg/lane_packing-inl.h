// Between dense matrices and the lane layout. A vector is gathered from 16 bytes each of several matrices, and squares
// of that side are transposed in registers, which takes no shuffle across the blocks of a wide vector.
#if defined(LANEOPS_KERNELS_LINALG_LANE_PACKING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_KERNELS_LINALG_LANE_PACKING_INL_H_
#undef LANEOPS_KERNELS_LINALG_LANE_PACKING_INL_H_
#else
#define LANEOPS_KERNELS_LINALG_LANE_PACKING_INL_H_
#endif

#include <cstring>

#include "kernels/linalg/linalg.h"
#include "kernels/linalg/number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

template <class T>
inline constexpr size_t kBlock = 16 / sizeof(T);

template <class D, class T = hn::TFromD<D>>
HWY_INLINE hn::Vec<D> LoadBlocks(D d, const std::byte* from, ptrdiff_t stride) {
  if constexpr (d.MaxBytes() == 16) {
    return hn::LoadU(d, reinterpret_cast<const T*>(from));
  } else {
    const hn::Half<D> half;
    constexpr ptrdiff_t kHalfBlocks = half.MaxBytes() / 16;
    return hn::Combine(d, LoadBlocks(half, from + kHalfBlocks * stride, stride), LoadBlocks(half, from, stride));
  }
}

template <class D, class T = hn::TFromD<D>>
HWY_INLINE void StoreBlocks(hn::Vec<D> v, D d, std::byte* to, ptrdiff_t stride) {
  if constexpr (d.MaxBytes() == 16) {
    hn::StoreU(v, d, reinterpret_cast<T*>(to));
  } else {
    const hn::Half<D> half;
    constexpr ptrdiff_t kHalfBlocks = half.MaxBytes() / 16;
    StoreBlocks(hn::LowerHalf(half, v), half, to, stride);
    StoreBlocks(hn::UpperHalf(half, v), half, to + kHalfBlocks * stride, stride);
  }
}

template <class T>
HWY_INLINE void TransposeBlocks(Vec<T> (&v)[kBlock<T>]) {
  const Tag<T> d;
  constexpr size_t kHalf = kBlock<T> / 2;
  for (size_t round = 0; round < kHalf; ++round) {
    Vec<T> next[kBlock<T>];
    for (size_t i = 0; i < kHalf; ++i) {
      next[2 * i] = hn::InterleaveLower(d, v[i], v[i + kHalf]);
      next[2 * i + 1] = hn::InterleaveUpper(d, v[i], v[i + kHalf]);
    }
    for (size_t i = 0; i < kBlock<T>; ++i) v[i] = next[i];
  }
}

// Moves a block's worth of reals, from number `next` on, of a vector's worth of matrices. Each has `size` reals, which
// are `step` apart in lanes. The last squares overlap those before them.
template <bool kPack, class T, class Byte>
HWY_INLINE void MoveSquares(Byte* dense, ptrdiff_t stride, T* lanes, size_t step, size_t next, size_t size) {
  constexpr ptrdiff_t kSide = kBlock<T>;
  const Tag<T> d;
  const size_t first = HWY_MIN(next, size - kSide);
  Byte* const entries = dense + first * sizeof(T);
  Vec<T> v[kSide];
  if constexpr (kPack) {
    for (ptrdiff_t i = 0; i < kSide; ++i) v[i] = LoadBlocks(d, entries + i * stride, kSide * stride);
    TransposeBlocks<T>(v);
    for (size_t i = 0; i < kSide; ++i) hn::Store(v[i], d, lanes + (first + i) * step);
  } else {
    for (size_t i = 0; i < kSide; ++i) v[i] = hn::Load(d, lanes + (first + i) * step);
    TransposeBlocks<T>(v);
    for (ptrdiff_t i = 0; i < kSide; ++i) StoreBlocks(v[i], d, entries + i * stride, kSide * stride);
  }
}

// Moves the whole of `count` matrices, at most a vector's worth.
template <bool kPack, class T, class Byte>
HWY_INLINE void MoveLanes(Byte* dense, ptrdiff_t stride, size_t count, T* lanes, size_t step, size_t size) {
  const Tag<T> d;
  if (count < kLanes<T> || size < kBlock<T>) {
    for (size_t i = 0; i < size; ++i, lanes += step) {
      if constexpr (kPack) hn::Store(hn::Zero(d), d, lanes);
      HWY_UNROLL(1)
      for (size_t lane = 0; lane < count; ++lane) {
        Byte* const entry = dense + static_cast<ptrdiff_t>(lane) * stride + i * sizeof(T);
        if constexpr (kPack) {
          std::memcpy(lanes + lane, entry, sizeof(T));
        } else {
          std::memcpy(entry, lanes + lane, sizeof(T));
        }
      }
    }
    return;
  }
  for (size_t next = 0; next < size; next += kBlock<T>) MoveSquares<kPack>(dense, stride, lanes, step, next, size);
}

template <class T, bool kComplex>
inline constexpr size_t kGroupSize = (kComplex ? 1 : 2) * kLanes<T>;

template <bool kPack, class T, bool kComplex, class Byte>
HWY_INLINE void MoveGroup(Byte* dense, ptrdiff_t stride, size_t count, const LaneMatrix& matrix) {
  constexpr size_t kStep = kGroupSize<T, kComplex>;
  const size_t size = matrix.rows * matrix.columns * (kComplex ? 2 : 1);
  HWY_UNROLL(1)
  for (size_t first = 0; first < kStep; first += kLanes<T>) {
    const size_t skipped = HWY_MIN(first, count - 1);
    MoveLanes<kPack>(dense + static_cast<ptrdiff_t>(skipped) * stride, stride, count - HWY_MIN(first, count),
                     reinterpret_cast<T*>(matrix.data) + first, kStep, size);
  }
}

template <class T, bool kComplex>
void PackLanes(const std::byte* from, ptrdiff_t stride, size_t count, const LaneMatrix& to) {
  MoveGroup<true, T, kComplex>(from, stride, count, to);
}

template <class T, bool kComplex>
void UnpackLanes(const LaneMatrix& from, std::byte* to, ptrdiff_t stride, size_t count) {
  MoveGroup<false, T, kComplex>(to, stride, count, from);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
