// Moves of short runs of bytes, without a call.
#if defined(LANEOPS_SIMD_MOVE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MOVE_INL_H_
#undef LANEOPS_SIMD_MOVE_INL_H_
#else
#define LANEOPS_SIMD_MOVE_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "simd/map-inl.h"
#include "simd/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

using DWide = hn::ScalableTag<uint8_t>;
using D16 = hn::Full128<uint8_t>;
using V16 = hn::Vec<D16>;

inline constexpr size_t kWide = kLanesOf<uint8_t>;
// From here on the C library's copy, which can use wider stores than WebAssembly has, is worth its call.
inline constexpr size_t kLongRun = 2048;

template <size_t kSize>
HWY_INLINE void Move(const std::byte* from, std::byte* to) {
  if constexpr (kSize < kMoveVectorBytes) {
    hwy::CopyBytes<kSize>(from, to);
  } else {
    StoreBytes(LoadBytes(hn::FixedTag<uint8_t, kSize>(), from), to);
  }
}

// Calls fn(offset) so that pieces of kStep bytes cover `size` bytes at `to`, at multiples of kGrain. The first and the
// last overlap the others, which can then be aligned: a store across two cache lines costs double.
template <size_t kStep, size_t kGrain = 1, class Fn>
HWY_INLINE void Cover(const std::byte* to, size_t size, Fn fn) {
  fn(0);
  size_t offset = kStep - (size > 4 * kStep ? reinterpret_cast<uintptr_t>(to) % kStep / kGrain * kGrain : 0);
  HWY_UNROLL(1)
  for (; offset + (4 * kStep) <= size; offset += 4 * kStep) {
    for (size_t i = 0; i < 4; ++i) fn(offset + (i * kStep));
  }
  HWY_UNROLL(1)
  for (; offset + kStep < size; offset += kStep) fn(offset);
  if (offset < size) fn(size - kStep);
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
