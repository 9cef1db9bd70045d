#include "loops/gemm/gemm_kernels.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loops/gemm/gemm_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/cache_control.h"
#include "hwy/highway.h"
#include "loops/gemm/tile-inl.h"
#include "loops/gemm/unaligned-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

constexpr size_t kVectorBytes = HWY_MAX_BYTES;
constexpr size_t kTileRows = kHas32Registers || HWY_TARGET == HWY_AVX2 ? 6 : 4;
constexpr size_t kTileVectors = kHas32Registers ? 4 : 2;
constexpr size_t kPanelBytes = kTileVectors * kVectorBytes;
constexpr size_t kLeastDotBytes = 32;
// Smaller tiles for the edges are not worth their download.
constexpr bool kHasEdgeTiles = !HWY_ARCH_WASM;

template <class T>
HWY_INLINE T SignOf(GemmUpdate update) {
  return update == GemmUpdate::kSubtract ? T{-1} : T{1};
}

template <class T>
HWY_INLINE void UpdateOne(std::byte* c, T sum, GemmUpdate update) {
  if (update != GemmUpdate::kAssign) sum = Read<T>(c) + (SignOf<T>(update) * sum);
  Write(sum, c);
}

HWY_INLINE std::byte* ElementOfC(const GemmBlock& block, size_t row, size_t element) {
  return block.c + (static_cast<ptrdiff_t>(row) * block.c_row_stride) +
         (static_cast<ptrdiff_t>(element) * block.c_column_stride);
}

// Finishes a tile that reaches beyond c, or whose rows are not contiguous there.
template <class T>
HWY_NOINLINE void UpdateEdge(const GemmBlock& block, const T* sums, std::byte* c, size_t rows, size_t columns) {
  const hn::ScalableTag<T> d;
  const GemmUpdate update = block.update;
  const ptrdiff_t row_stride = block.c_row_stride;
  const ptrdiff_t column_stride = block.c_column_stride;
  const size_t last_part = block.c_parts - 1;
  const bool by_vectors = HWY_NATIVE_MASK && column_stride == static_cast<ptrdiff_t>(block.c_parts * sizeof(T));
  for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(rows); ++i, sums += kPanelBytes / sizeof(T)) {
    std::byte* const row = c + (i * row_stride);
    HWY_UNROLL(1)
    for (size_t j = 0; by_vectors && j < columns; j += hn::Lanes(d)) {
      T* const to = reinterpret_cast<T*>(row + (j * sizeof(T)));
      auto sum = hn::Load(d, sums + j);
      if (update != GemmUpdate::kAssign) sum = Fma(sum, hn::Set(d, SignOf<T>(update)), hn::LoadN(d, to, columns - j));
      hn::StoreN(sum, d, to, columns - j);
    }
    HWY_UNROLL(1)
    for (size_t j = 0; !by_vectors && j < columns; ++j) {
      UpdateOne(row + (static_cast<ptrdiff_t>(j >> last_part) * column_stride) + ((j & last_part) * sizeof(T)), sums[j],
                update);
    }
  }
}

// The tiles of kRows rows from `row` on, in columns [begin, end).
template <class T, size_t kRows, size_t kVectors>
HWY_NOINLINE void TileRow(const GemmBlock& block, size_t row, size_t begin, size_t end) {
  const hn::ScalableTag<T> d;
  using V = hn::Vec<decltype(d)>;
  constexpr size_t kPitch = kPanelBytes / sizeof(T);
  const size_t rows = std::min(kRows, block.rows - row);
  const std::byte* a[kRows];
  for (size_t i = 0; i < kRows; ++i) a[i] = block.a.row(row + std::min(i, rows - 1));
  const bool is_dense = rows == kRows && block.c_column_stride == static_cast<ptrdiff_t>(block.c_parts * sizeof(T));
  for (size_t column = begin; column < end; column += kPitch) {
    std::byte* const c = ElementOfC(block, row, column >> (block.c_parts - 1));
    const auto c_at = [c, stride = block.c_row_stride](size_t i, size_t j) {
      return c + (static_cast<ptrdiff_t>(i) * stride) + (j * kVectorBytes);
    };
    const bool is_whole = is_dense && end - column >= kVectors * hn::Lanes(d);
    V sums[kRows][kVectors];
    ForEachSum(sums, [&](V& sum, size_t i, size_t j) HWY_ATTR {
      sum = hn::Zero(d);
      if (!HWY_ARCH_WASM && is_whole && j * kVectorBytes % 64 == 0) hwy::Prefetch(c_at(i, j));
    });
    AccumulateTile<kPitch>(
        d, sums, [&](size_t i, size_t k) { return Read<T>(a[i] + (k * sizeof(T))); },
        reinterpret_cast<const T*>(block.b.row(column / kPitch)), 0, block.depth);
    if (!is_whole) {
      HWY_ALIGN T edge[kRows * kPitch];
      ForEachSum(sums, [&](V sum, size_t i, size_t j)
                           HWY_ATTR { hn::Store(sum, d, edge + (i * kPitch) + (j * hn::Lanes(d))); });
      UpdateEdge(block, edge, c, rows, std::min(end - column, kPitch));
      continue;
    }
    if (block.update != GemmUpdate::kAssign) {
      const V sign = hn::Set(d, SignOf<T>(block.update));
      ForEachSum(sums, [&](V& sum, size_t i, size_t j) HWY_ATTR { sum = Fma(sum, sign, ReadVector(d, c_at(i, j))); });
    }
    ForEachSum(sums, [&](V sum, size_t i, size_t j) HWY_ATTR { WriteVector(sum, c_at(i, j)); });
  }
}

// The last panel, with no more vectors than it needs.
template <class T, size_t kRows, size_t kVectors>
HWY_INLINE void LastTile(const GemmBlock& block, size_t row, size_t column) {
  if constexpr (kVectors > 1) {
    if ((block.columns - column) * sizeof(T) <= (kVectors - 1) * kVectorBytes) {
      return LastTile<T, kRows, kVectors - 1>(block, row, column);
    }
  }
  TileRow<T, kRows, kVectors>(block, row, column, block.columns);
}

// One row of tiles, with no more rows than it needs.
template <class T, size_t kRows>
HWY_INLINE void TilesAt(const GemmBlock& block, size_t row) {
  if constexpr (!kHasEdgeTiles) {
    TileRow<T, kRows, kTileVectors>(block, row, 0, block.columns);
  } else {
    if constexpr (kRows > 2) {
      if (block.rows - row <= kRows - 2) return TilesAt<T, kRows - 2>(block, row);
    }
    const size_t whole = block.columns - (block.columns % (kPanelBytes / sizeof(T)));
    if (whole > 0) TileRow<T, kRows, kTileVectors>(block, row, 0, whole);
    if (whole < block.columns) LastTile<T, kRows, kTileVectors>(block, row, whole);
  }
}

// A few rows of a stay in the first-level cache while all of b streams past them from the second.
template <class T>
void Tiles(const GemmBlock& block) {
  for (size_t row = 0; row < block.rows; row += kTileRows) TilesAt<T, kTileRows>(block, row);
}

constexpr size_t kDotColumns = 4;

// The sum of each vector's lanes.
template <class D>
HWY_INLINE void SumLanes(D d, const hn::Vec<D> (&sums)[kDotColumns], hn::TFromD<D>* totals) {
  const auto pairs = [d](hn::Vec<D> a, hn::Vec<D> b)
                         LANEOPS_INLINED { return hn::ConcatEven(d, b, a) + hn::ConcatOdd(d, b, a); };
  if constexpr (hn::MaxLanes(D()) == 2) {
    hn::Store(pairs(sums[0], sums[1]), d, totals);
    hn::Store(pairs(sums[2], sums[3]), d, totals + 2);
  } else {
    auto all = pairs(pairs(sums[0], sums[1]), pairs(sums[2], sums[3]));
    for (size_t lanes = hn::MaxLanes(d); lanes > kDotColumns; lanes /= 2) all = pairs(all, all);
    const hn::CappedTag<hn::TFromD<D>, kDotColumns> four;
    hn::Store(hn::ResizeBitCast(four, all), four, totals);
  }
}

// Takes a column from each quarter of b at a time: prefetchers follow four long streams better than many short ones.
// Very short columns are one stream, and their results are written together.
template <class T, size_t kBytes = kVectorBytes>
void Dots(const GemmBlock& given) {
  const GemmBlock block = given;
  const size_t bytes = block.depth * sizeof(T);
  if constexpr (kBytes > kLeastDotBytes / 2) {
    if (bytes < 2 * kBytes) return Dots<T, kBytes / 2>(given);
  }
  const hn::CappedTag<T, kBytes / sizeof(T)> d;
  using V = hn::Vec<decltype(d)>;
  constexpr size_t kStep = 2 * kBytes;
  const size_t head = bytes % kStep;
  const V head_count = hn::Set(d, static_cast<T>(block.depth % (kStep / sizeof(T))));
  const size_t groups = (block.columns + kDotColumns - 1) / kDotColumns;
  const bool are_adjacent = bytes <= 256 && block.c_column_stride == sizeof(T);
  const size_t gap = are_adjacent ? 1 : groups;
  for (size_t group = 0; group < groups; ++group) {
    const size_t column = are_adjacent ? group * kDotColumns : group;
    const std::byte* b[kDotColumns];
    for (size_t i = 0; i < kDotColumns; ++i)
      b[i] = block.b.row(column) + (static_cast<ptrdiff_t>(i * gap) * block.b.stride);
    const bool is_whole = column + ((kDotColumns - 1) * gap) < block.columns;
    if (!is_whole) [[unlikely]] {
      for (size_t i = 0; i < kDotColumns; ++i) b[i] = block.b.row(std::min(column + (i * gap), block.columns - 1));
    }
    for (size_t row = 0; row < block.rows; ++row) {
      const std::byte* const a = block.a.row(row);
      V sums[kDotColumns][2];
      ForEachSum(sums, [&](V& sum, size_t /*i*/, size_t /*j*/) HWY_ATTR { sum = hn::Zero(d); });
      if (head != 0) {
        ForEachSum(sums, [&](V& sum, size_t i, size_t j) HWY_ATTR {
          sum = hn::IfThenElseZero(hn::Lt(hn::Iota(d, j * hn::Lanes(d)), head_count),
                                   ReadVector(d, a + (j * kBytes)) * ReadVector(d, b[i] + (j * kBytes)));
        });
      }
      HWY_UNROLL(1)
      for (size_t k = head; k < bytes; k += kStep) {
        ForEachSum(sums, [&](V& sum, size_t i, size_t j) HWY_ATTR {
          sum = Fma(ReadVector(d, a + k + (j * kBytes)), ReadVector(d, b[i] + k + (j * kBytes)), sum);
        });
      }
      HWY_ALIGN T totals[kDotColumns];
      SumLanes(d, {sums[0][0] + sums[0][1], sums[1][0] + sums[1][1], sums[2][0] + sums[2][1], sums[3][0] + sums[3][1]},
               totals);
      if (are_adjacent && is_whole && block.update == GemmUpdate::kAssign) {
        std::memcpy(ElementOfC(block, row, column), totals, sizeof totals);
        continue;
      }
      HWY_UNROLL(1)
      for (size_t i = 0, j = column; i < kDotColumns && j < block.columns; ++i, j += gap) {
        UpdateOne(ElementOfC(block, row, j), totals[i], block.update);
      }
    }
  }
}

// Adds kDepth rows of b, `gap` apart from row `k` on, to a row of c, in as many vectors of D as fit from `offset` on.
template <size_t kDepth, class D>
HWY_INLINE size_t AddRows(D d, const GemmBlock& block, size_t row, size_t k, size_t gap, size_t offset) {
  using T = hn::TFromD<D>;
  constexpr size_t kBytes = hn::MaxLanes(D()) * sizeof(T);
  hn::Vec<D> factors[kDepth];
  const std::byte* b[kDepth];
  for (size_t i = 0; i < kDepth; ++i) {
    factors[i] = hn::Set(d, SignOf<T>(block.update) * Read<T>(block.a.row(row) + ((k + (i * gap)) * sizeof(T))));
    b[i] = block.b.row(k + (i * gap));
  }
  std::byte* const c = ElementOfC(block, row, 0);
  const size_t end = block.columns * sizeof(T);
  HWY_UNROLL(1)
  for (; offset + kBytes <= end; offset += kBytes) {
    auto sum = factors[0] * ReadVector(d, b[0] + offset);
    for (size_t i = 1; i < kDepth; ++i) sum = Fma(factors[i], ReadVector(d, b[i] + offset), sum);
    WriteVector(sum + ReadVector(d, c + offset), c + offset);
  }
  return offset;
}

template <class T, size_t kDepth>
HWY_INLINE void AddRows(const GemmBlock& block, size_t k, size_t gap) {
  for (size_t row = 0; row < block.rows; ++row) {
    size_t offset = AddRows<kDepth>(hn::ScalableTag<T>(), block, row, k, gap, 0);
    if (offset == block.columns * sizeof(T)) continue;
    if constexpr (kVectorBytes > 16) offset = AddRows<kDepth>(hn::Full128<T>(), block, row, k, gap, offset);
    AddRows<kDepth>(hn::CappedTag<T, 1>(), block, row, k, gap, offset);
  }
}

// The rows that are added together lie far apart, as the columns of Dots do.
template <class T>
void RowSums(const GemmBlock& block) {
  constexpr size_t kDepth = HWY_ARCH_WASM ? 4 : 8;
  const size_t gap = block.depth / kDepth;
  for (size_t k = 0; k < gap; ++k) AddRows<T, kDepth>(block, k, gap);
  for (size_t k = gap * kDepth; k < block.depth; ++k) AddRows<T, 1>(block, k, 0);
}

// (x + iy)(u + iv) is x (u, v) + y (-v, u).
template <class T>
void ExpandComplex(std::byte* panel, size_t depth, bool conjugate_a, bool conjugate_b) {
  const hn::ScalableTag<T> d;
  const auto real_sign = hn::OddEven(hn::Zero(d), hn::SignBit(d));
  const auto imaginary_sign = hn::Reverse2(d, real_sign);
  for (size_t k = 0; k < depth; ++k, panel += 2 * kPanelBytes) {
    for (std::byte* b = panel; b < panel + kPanelBytes; b += kVectorBytes) {
      const auto numbers = hn::Xor(ReadVector(d, b), conjugate_b ? imaginary_sign : hn::Zero(d));
      WriteVector(numbers, b);
      WriteVector(hn::Xor(hn::Reverse2(d, numbers), conjugate_a ? imaginary_sign : real_sign), b + kPanelBytes);
    }
  }
}

template <class T>
constexpr GemmKernels::ForDType kKernelsFor = {.tile_rows = kTileRows,
                                               .panel_bytes = kPanelBytes,
                                               .least_dot_depth = kLeastDotBytes / sizeof(T),
                                               .tiles = Tiles<T>,
                                               .dots = Dots<T>,
                                               .row_sums = RowSums<T>,
                                               .expand_complex = ExpandComplex<T>};

}  // namespace

const GemmKernels* GemmTable() {
  static constexpr GemmKernels kTable = {{kKernelsFor<float>, kKernelsFor<double>}};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(GemmKernels, GemmTable)
#endif
