#include "simd/move_kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/move_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/cache_control.h"
#include "hwy/highway.h"
#include "simd/map-inl.h"
#include "simd/move-inl.h"
#include "simd/target.h"
#include "simd/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class Fn>
HWY_INLINE void ForEachStep(const std::byte* from, std::byte* to, MoveAxis axis, Fn fn) {
  ptrdiff_t from_offset = 0;
  ptrdiff_t to_offset = 0;
  HWY_UNROLL(1)
  for (size_t left = axis.count; left != 0; --left, from_offset += axis.from, to_offset += axis.to) {
    fn(from + from_offset, to + to_offset);
  }
}

template <class Fn>
HWY_INLINE void ForEachItem(const std::byte* from, std::byte* to, const MoveGrid& grid, Fn fn) {
  const MoveAxis inner = grid.inner;
  ForEachStep(from, to, grid.outer,
              [&](const std::byte* row, std::byte* target) HWY_ATTR { ForEachStep(row, target, inner, fn); });
}

template <size_t kSize>
void MoveExact(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  const MoveAxis inner = grid.inner;
  const MoveAxis fours = {inner.count / 4, 4 * inner.from, 4 * inner.to};
  const auto whole = static_cast<ptrdiff_t>(4 * fours.count);
  ForEachStep(from, to, grid.outer, [&](const std::byte* row, std::byte* target) HWY_ATTR {
    ForEachStep(row, target, fours, [&](const std::byte* a, std::byte* b) HWY_ATTR {
      for (ptrdiff_t i = 0; i < 4; ++i) Move<kSize>(a + (i * inner.from), b + (i * inner.to));
    });
    HWY_UNROLL(1)
    for (ptrdiff_t i = whole; i < static_cast<ptrdiff_t>(inner.count); ++i) {
      Move<kSize>(row + (i * inner.from), target + (i * inner.to));
    }
  });
}

// Items longer than kPiece and at most twice as long.
template <size_t kPiece>
void MoveInTwo(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  const size_t last = grid.size - kPiece;
  ForEachItem(from, to, grid, [last](const std::byte* a, std::byte* b) HWY_ATTR {
    Move<kPiece>(a, b);
    Move<kPiece>(a + last, b + last);
  });
}

template <size_t kStep>
void MoveRuns(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  const size_t size = grid.size;
  ForEachItem(from, to, grid, [size](const std::byte* a, std::byte* b) HWY_ATTR {
    Cover<kStep>(b, size, [&](size_t offset) HWY_ATTR { Move<kStep>(a + offset, b + offset); });
  });
}

void Items(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  static constexpr MoveKernels::GridKernel kExact[] = {&MoveExact<1>, &MoveExact<2>, &MoveExact<4>, &MoveExact<8>,
                                                       &MoveExact<16>};
  static constexpr MoveKernels::GridKernel kInTwo[] = {nullptr, &MoveInTwo<2>, &MoveInTwo<4>, &MoveInTwo<8>,
                                                       &MoveInTwo<16>};
  const size_t size = grid.size;
  if (size < 2 * kMoveVectorBytes)
    return (std::has_single_bit(size) ? kExact : kInTwo)[std::bit_width(size) - 1](from, to, grid);
  if (size < kWide) return MoveRuns<kMoveVectorBytes>(from, to, grid);
  if (size < kLongRun) return MoveRuns<kWide>(from, to, grid);
  ForEachItem(from, to, grid, [size](const std::byte* a, std::byte* b) { std::memcpy(b, a, size); });
}

template <size_t kSize, class D>
void FillRows(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  const size_t size = grid.inner.count * kSize;
  ForEachStep(from, to, grid.outer, [size](const std::byte* item, std::byte* row) HWY_ATTR {
    hn::Vec<D> items;
    if constexpr (kSize == kMoveVectorBytes) {
      items = hn::LoadDup128(D(), reinterpret_cast<const uint8_t*>(item));
    } else {
      using T = hwy::UnsignedFromSize<kSize>;
      items = hn::BitCast(D(), hn::Set(hn::Repartition<T, D>(), LoadUnaligned(reinterpret_cast<const T*>(item))));
    }
    Cover<hn::MaxLanes(D()), kSize>(row, size, [&](size_t offset) HWY_ATTR { StoreBytes(items, row + offset); });
  });
}

// An item that does not divide a vector: each copy doubles the part of the row that is done.
void FillByDoubling(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  const auto move = [](const std::byte* a, std::byte* b, size_t size)
                        HWY_ATTR { Items(a, b, {size, {1, 0, 0}, {1, 0, 0}}); };
  const size_t size = grid.inner.count * grid.size;
  ForEachStep(from, to, grid.outer, [&](const std::byte* item, std::byte* row) HWY_ATTR {
    move(item, row, grid.size);
    for (size_t done = grid.size, piece = done; done < size; done += piece) {
      if (done <= 8 * kLongRun) piece = done;
      piece = std::min(piece, size - done);
      move(row, row + done, piece);
    }
  });
}

template <class D>
constexpr MoveKernels::GridKernel kFillRows[] = {&FillRows<1, D>, &FillRows<2, D>, &FillRows<4, D>, &FillRows<8, D>,
                                                 &FillRows<16, D>};

void Fill(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  // A long item needs no doubling. In WebAssembly it must be long enough for the C library, whose vectors are wider.
  constexpr size_t kLongItem = HWY_ARCH_WASM ? 2 * kLongRun : kBlockVectors * kMaxVectorBytes;
  if (grid.size >= kLongItem) return Items(from, to, grid);
  if (kMoveVectorBytes % grid.size != 0) return FillByDoubling(from, to, grid);
  const bool is_wide = grid.inner.count * grid.size >= kWide;
  // NOLINTNEXTLINE(misc-redundant-expression): the two tables are one where vectors have 16 bytes
  (is_wide ? kFillRows<DWide> : kFillRows<D16>)[std::countr_zero(grid.size)](from, to, grid);
}

// Reads along the source's rows.
template <class T, class D = DWide>
void TransposeItems(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  constexpr ptrdiff_t kSize = sizeof(T);
  constexpr ptrdiff_t kColumns = kMoveVectorBytes / kSize;
  constexpr ptrdiff_t kRows = hn::MaxLanes(D()) / kSize;
  const ptrdiff_t from_stride = grid.inner.from;
  const ptrdiff_t to_stride = grid.outer.to;
  const auto rows = static_cast<ptrdiff_t>(grid.inner.count);
  const auto columns = static_cast<ptrdiff_t>(grid.outer.count);
  if constexpr (kRows > kColumns) {
    if (rows < kRows) return TransposeItems<T, hn::Half<D>>(from, to, grid);
  }
  ForEachPiece(rows, kRows, [&](ptrdiff_t row) HWY_ATTR {
    const std::byte* const source = from + (row * from_stride);
    std::byte* const target = to + (row * kSize);
    ForEachPiece(columns, kColumns, [&](ptrdiff_t column) HWY_ATTR {
      TransposeSquares<T, D>(source + (column * kSize), from_stride, target + (column * to_stride), to_stride);
    });
  });
}

void Transpose(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  static constexpr MoveKernels::GridKernel kByLog2Size[] = {&TransposeItems<uint8_t>, &TransposeItems<uint16_t>,
                                                            &TransposeItems<uint32_t>, &TransposeItems<uint64_t>};
  kByLog2Size[std::countr_zero(grid.size)](from, to, grid);
}

template <class T, size_t kChannels, bool kToPacked>
void MoveChannels(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  const hn::ScalableTag<T> d;
  const ptrdiff_t plane = kToPacked ? grid.outer.from : grid.outer.to;
  ForEachPiece(grid.inner.count * sizeof(T), kWide, [&](size_t offset) HWY_ATTR {
    hn::Vec<decltype(d)> v[kChannels];
    if constexpr (kToPacked) {
      auto* const pixels = reinterpret_cast<T*>(to + (offset * kChannels));
      for (ptrdiff_t i = 0; i < std::ssize(v); ++i)
        v[i] = hn::BitCast(d, LoadBytes(DWide(), from + (i * plane) + offset));
      if constexpr (kChannels == 2) hn::StoreInterleaved2(v[0], v[1], d, pixels);
      if constexpr (kChannels == 3) hn::StoreInterleaved3(v[0], v[1], v[2], d, pixels);
      if constexpr (kChannels == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, pixels);
    } else {
      const auto* const pixels = reinterpret_cast<const T*>(from + (offset * kChannels));
      if constexpr (kChannels == 2) hn::LoadInterleaved2(d, pixels, v[0], v[1]);
      if constexpr (kChannels == 3) hn::LoadInterleaved3(d, pixels, v[0], v[1], v[2]);
      if constexpr (kChannels == 4) hn::LoadInterleaved4(d, pixels, v[0], v[1], v[2], v[3]);
      for (ptrdiff_t i = 0; i < std::ssize(v); ++i) StoreBytes(hn::BitCast(DWide(), v[i]), to + (i * plane) + offset);
    }
  });
}

// The RGB pixels in six vectors number a power of two, so a perfect shuffle takes them apart.
template <class T>
void RifflePixels(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  constexpr size_t kStep = 2 * kMoveVectorBytes;
  const hn::Full128<T> d;
  const ptrdiff_t plane = grid.outer.to;
  ForEachPiece(grid.inner.count * sizeof(T), kStep, [&](size_t offset) HWY_ATTR {
    hn::Vec<decltype(d)> v[6];
    for (size_t i = 0; i < std::size(v); ++i)
      v[i] = hn::BitCast(d, LoadBytes(D16(), from + (3 * offset) + (i * kMoveVectorBytes)));
    PerfectShuffle<std::countr_zero(kStep / sizeof(T))>(v);
    for (ptrdiff_t i = 0; i < std::ssize(v); ++i) {
      StoreBytes(hn::BitCast(D16(), v[i]), to + (i / 2 * plane) + offset + (i % 2 * kMoveVectorBytes));
    }
  });
}

// WebAssembly engines are slow at the irregular shuffles that Highway takes three channels apart with.
template <class T, bool kToPacked>
constexpr MoveKernels::GridKernel kThreeChannels =
    HWY_ARCH_WASM && !kToPacked ? &RifflePixels<T> : &MoveChannels<T, 3, kToPacked>;

template <bool kToPacked>
constexpr MoveKernels::GridKernel kChannelKernels[3][3] = {
    {&MoveChannels<uint8_t, 2, kToPacked>, kThreeChannels<uint8_t, kToPacked>, &MoveChannels<uint8_t, 4, kToPacked>},
    {&MoveChannels<uint16_t, 2, kToPacked>, kThreeChannels<uint16_t, kToPacked>, &MoveChannels<uint16_t, 4, kToPacked>},
    {&MoveChannels<float, 2, kToPacked>, kThreeChannels<float, kToPacked>, nullptr},
};

MoveKernels::GridKernel Channels(size_t size, size_t count, bool to_packed) {
  if (!std::has_single_bit(size) || size > 4 || count > 4) return nullptr;
  return (to_packed ? kChannelKernels<true> : kChannelKernels<false>)[std::countr_zero(size)][count - 2];
}

constexpr MoveKernels::Gaps kGaps = [] {
  if (HWY_ARCH_WASM) return MoveKernels::Gaps::kRewritten;
  return HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 ? MoveKernels::Gaps::kUntouched : MoveKernels::Gaps::kUnsupported;
}();

// One vector of every period, from kTerms shuffles whose indices stay in registers. With kKeepsOthers, the bytes that
// they do not give stay as they are.
template <size_t kTerms, bool kKeepsOthers>
void ShufflePass(const std::byte* from, std::byte* to, const ShufflePattern& pattern, size_t first, MoveAxis periods) {
  V16 indices[kTerms];
  ptrdiff_t offsets[kTerms];
  V16 unused = hn::Set(D16(), ShufflePattern::kNoByte);
  for (size_t term = 0; term < kTerms; ++term) {
    indices[term] = hn::LoadU(D16(), pattern.indices[first + term]);
    offsets[term] = pattern.offsets[first + term];
    unused = hn::And(unused, indices[term]);
  }
  const auto is_given = hn::Eq(unused, hn::Zero(D16()));
  const V16 kept = Opaque(hn::VecFromMask(D16(), hn::Not(is_given)));
  ForEachStep(from, to, periods, [&](const std::byte* source, std::byte* target) HWY_ATTR {
    constexpr bool kIsMasked = kKeepsOthers && kGaps == MoveKernels::Gaps::kUntouched;
    V16 bytes = kKeepsOthers && !kIsMasked ? hn::And(LoadBytes(D16(), target), kept) : hn::Zero(D16());
    for (size_t term = 0; term < kTerms; ++term) {
      bytes = hn::Or(bytes, hn::TableLookupBytesOr0(LoadBytes(D16(), source + offsets[term]), indices[term]));
    }
    if constexpr (kIsMasked) {
      hn::BlendedStore(bytes, is_given, D16(), reinterpret_cast<uint8_t*>(target));
    } else {
      StoreBytes(bytes, target);
    }
  });
}

template <bool kKeepsOthers>
constexpr std::array kShufflePasses = {&ShufflePass<1, kKeepsOthers>, &ShufflePass<2, kKeepsOthers>,
                                       &ShufflePass<3, kKeepsOthers>, &ShufflePass<4, kKeepsOthers>};

void Shuffle(const std::byte* from, std::byte* to, const ShufflePattern& pattern, const MoveAxis& periods) {
  // All passes over a batch of periods find it in the L1 cache.
  const size_t batch = std::max<size_t>(512 / (pattern.vectors * pattern.terms), 32);
  for (size_t done = 0; done < periods.count; done += batch) {
    const MoveAxis some = {std::min(batch, periods.count - done), periods.from, periods.to};
    const std::byte* const source = from + (static_cast<ptrdiff_t>(done) * periods.from);
    std::byte* target = to + (static_cast<ptrdiff_t>(done) * periods.to);
    for (size_t vector = 0; vector < pattern.vectors; ++vector, target += kMoveVectorBytes) {
      for (size_t term = 0; term < pattern.terms; term += kShufflePasses<true>.size()) {
        const auto& passes = pattern.has_gaps || term > 0 ? kShufflePasses<true> : kShufflePasses<false>;
        passes[std::min(pattern.terms - term, passes.size()) - 1](source, target, pattern,
                                                                  (vector * pattern.terms) + term, some);
      }
    }
  }
}

// Only whole cache lines are streamed: part of one would have to be merged with memory.
void Stream(const std::byte* from, std::byte* to, const MoveGrid& grid) {
  const size_t size = grid.size;
  ForEachItem(from, to, grid, [size](const std::byte* a, std::byte* b) HWY_ATTR {
    size_t offset = std::min(-reinterpret_cast<uintptr_t>(b) % kCacheLine, size);
    if (offset != 0) std::memcpy(b, a, offset);
    while (offset + kCacheLine <= size) {
      for (size_t i = 0; i < kCacheLine; i += kWide, offset += kWide) {
        hn::Stream(LoadBytes(DWide(), a + offset), DWide(), reinterpret_cast<uint8_t*>(b + offset));
      }
    }
    if (offset != size) std::memcpy(b + offset, a + offset, size - offset);
  });
}

void EndStream() { hwy::FlushStream(); }

}  // namespace

const MoveKernels* MoveTable() {
  static constexpr MoveKernels kTable = {
      .items = &Items,
      .fill = &Fill,
      .transpose = &Transpose,
      .channels = &Channels,
      .shuffle = &Shuffle,
      .gaps = kGaps,
      .stream = kCanStream ? &Stream : nullptr,
      .end_stream = &EndStream,
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(MoveKernels, MoveTable)
#endif
