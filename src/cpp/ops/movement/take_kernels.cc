#include "ops/movement/take_kernels.h"

#include <bit>
#include <cstring>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/movement/take_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/move-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

// Without a branch, so that the compiler makes vectors of it whatever the size of an offset.
template <class Index>
bool Locate(const std::byte* indices, size_t count, const IndexedAxis& axis, ptrdiff_t* HWY_RESTRICT offsets) {
  using Unsigned = std::make_unsigned_t<Index>;
  const auto length = static_cast<Unsigned>(axis.length);
  const Unsigned lap = axis.counts_back ? length : 0;
  const auto stride = static_cast<size_t>(axis.stride);
  Unsigned signs = ~Unsigned{0};
  for (size_t i = 0; i < count; ++i) {
    const Index index = LoadUnaligned(reinterpret_cast<const Index*>(indices) + i);
    const Unsigned place = static_cast<Unsigned>(index) + (index < 0 ? lap : 0);
    signs &= ~place & (place - length);
    offsets[i] = static_cast<ptrdiff_t>(static_cast<size_t>(place) * stride);
  }
  return static_cast<Index>(signs) < 0;
}

template <class Fn>
HWY_INLINE void ForEachIndexed(const std::byte* from, std::byte* to, const MoveAxis& axis, const ptrdiff_t* offsets,
                               ptrdiff_t step, Fn fn) {
  const auto count = static_cast<ptrdiff_t>(axis.count);
  const ptrdiff_t stride = axis.to;
  HWY_UNROLL(1)
  for (ptrdiff_t i = 0; i < count; ++i) fn(from + offsets[i * step], to + (i * stride));
}

template <size_t kSize>
void GatherExact(const std::byte* from, std::byte* to, size_t /*size*/, const MoveAxis& axis, const ptrdiff_t* offsets,
                 ptrdiff_t step) {
  // Lists without gaps are the rule, and their steps can be part of the instructions.
  constexpr size_t kAtOnce = 8;
  MoveAxis rest = axis;
  if (kSize <= sizeof(int64_t) && step == 1) {
    HWY_UNROLL(1)
    for (; rest.count >= kAtOnce; rest.count -= kAtOnce, offsets += kAtOnce) {
      for (size_t i = 0; i < kAtOnce; ++i, to += rest.to) Move<kSize>(from + offsets[i], to);
    }
  }
  ForEachIndexed(from, to, rest, offsets, step, [](const std::byte* a, std::byte* b) HWY_ATTR { Move<kSize>(a, b); });
}

// Items longer than kPiece and at most twice as long.
template <size_t kPiece>
void GatherInTwo(const std::byte* from, std::byte* to, size_t size, const MoveAxis& axis, const ptrdiff_t* offsets,
                 ptrdiff_t step) {
  ForEachIndexed(from, to, axis, offsets, step, [last = size - kPiece](const std::byte* a, std::byte* b) HWY_ATTR {
    Move<kPiece>(a, b);
    Move<kPiece>(a + last, b + last);
  });
}

template <size_t kStep>
void GatherRuns(const std::byte* from, std::byte* to, size_t size, const MoveAxis& axis, const ptrdiff_t* offsets,
                ptrdiff_t step) {
  ForEachIndexed(from, to, axis, offsets, step, [size](const std::byte* a, std::byte* b) HWY_ATTR {
    if (size >= kLongRun) {
      std::memcpy(b, a, size);
    } else {
      Cover<kStep>(b, size, [&](size_t offset) HWY_ATTR { Move<kStep>(a + offset, b + offset); });
    }
  });
}

void Gather(const std::byte* from, std::byte* to, size_t size, const MoveAxis& axis, const ptrdiff_t* offsets,
            ptrdiff_t step) {
  using Kernel = decltype(TakeKernels::gather);
  static constexpr Kernel kExact[] = {&GatherExact<1>, &GatherExact<2>, &GatherExact<4>, &GatherExact<8>,
                                      &GatherExact<16>};
  static constexpr Kernel kInTwo[] = {nullptr, &GatherInTwo<2>, &GatherInTwo<4>, &GatherInTwo<8>, &GatherInTwo<16>};
  Kernel kernel = &GatherRuns<kWide>;
  if (size < kWide) kernel = &GatherRuns<kMoveVectorBytes>;
  if (size < 2 * kMoveVectorBytes) kernel = (std::has_single_bit(size) ? kExact : kInTwo)[std::bit_width(size) - 1];
  kernel(from, to, size, axis, offsets, step);
}

}  // namespace

const TakeKernels* TakeTable() {
  static constexpr TakeKernels kTable = {
      .locate_int32 = &Locate<int32_t>,
      .locate_int64 = &Locate<int64_t>,
      .gather = &Gather,
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(TakeKernels, TakeTable)
#endif
