#include "ops/products/small_kernels.h"

#include <algorithm>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/small_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "loops/gemm/tile-inl.h"
#include "loops/gemm/unaligned-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

constexpr ptrdiff_t kRows = SmallKernels::kTileRows;

// The same tile of `p.count` matrices, which finds its addresses only once. It has `p.m` rows, and repeats the last of
// them if they are few. The rows of b are contiguous.
template <class T, size_t kLanes, size_t kVectors>
void MultiplyTiles(const SmallProducts& given, const SmallOrigins& origins) {
  const hn::CappedTag<T, kLanes> d;
  using V = hn::Vec<decltype(d)>;
  const SmallProducts p = given;
  // A second vector may overlap the first.
  const size_t gap = std::min(kLanes, p.n - kLanes) * sizeof(T);
  const SmallOrigins at = origins;
  for (ptrdiff_t index = 0; index < static_cast<ptrdiff_t>(p.count); ++index) {
    const auto row_of = [&](const SmallStrides& strides, size_t i) {
      return (index * strides.matrix) + (static_cast<ptrdiff_t>(std::min(i, p.m - 1)) * strides.row);
    };
    V sums[kRows][kVectors];
    ForEachSum(sums, [&](V& sum, size_t /*i*/, size_t /*j*/) HWY_ATTR { sum = hn::Zero(d); });
    HWY_UNROLL(1)
    for (ptrdiff_t k = 0; k < static_cast<ptrdiff_t>(p.k); ++k) {
      const std::byte* const b = at.b + (index * p.b.matrix) + (k * p.b.row);
      ForEachSum(sums, [&](V& sum, size_t i, size_t j) HWY_ATTR {
        sum = Fma(hn::Set(d, Read<T>(at.a + row_of(p.a, i) + (k * p.a.column))), ReadVector(d, b + (j * gap)), sum);
      });
    }
    if (at.bias != nullptr) {
      ForEachSum(sums, [&](V& sum, size_t i, size_t j)
                           HWY_ATTR { sum += ReadVector(d, at.bias + row_of(p.bias, i) + (j * gap)); });
    }
    ForEachSum(sums, [&](V sum, size_t i, size_t j) HWY_ATTR { WriteVector(sum, at.c + row_of(p.c, i) + (j * gap)); });
  }
}

// The narrowest tile that covers a row, or else the widest.
template <class T, size_t kLanes = hn::MaxLanes(hn::ScalableTag<T>())>
SmallTile TileFor(size_t n) {
  if constexpr (kLanes > 1) {
    if (n < kLanes) return TileFor<T, kLanes / 2>(n);
    if (n > kLanes) return {MultiplyTiles<T, kLanes, 2>, sizeof(T), std::min(n, 2 * kLanes)};
  }
  return {MultiplyTiles<T, kLanes, 1>, sizeof(T), kLanes};
}

SmallTile Select(DType dtype, size_t n) { return dtype == kFloat32 ? TileFor<float>(n) : TileFor<double>(n); }

// Copies `count` matrices of b, so that they have no gaps.
template <size_t kSize>
void Gather(const SmallProducts& given, const std::byte* b, size_t count, std::byte* to) {
  const SmallProducts p = given;
  for (; count > 0; --count, b += p.b.matrix) {
    for (ptrdiff_t k = 0; k < static_cast<ptrdiff_t>(p.k); ++k) {
      HWY_UNROLL(1)
      for (ptrdiff_t j = 0; j < static_cast<ptrdiff_t>(p.n); ++j, to += kSize) {
        hwy::CopyBytes<kSize>(b + (k * p.b.row) + (j * p.b.column), to);
      }
    }
  }
}

// Tiles at the edges overlap the others.
void Multiply(const SmallTile& tile, const SmallProducts& p, const SmallOrigins& at) {
  constexpr size_t kGatheredElements = SmallKernels::kMaxSide * SmallKernels::kMaxSide;
  constexpr size_t kGroup = 64;
  HWY_ALIGN std::byte gathered[kGatheredElements * sizeof(double)];
  const auto size = static_cast<ptrdiff_t>(tile.size);
  const bool gathers = p.b.column != size && tile.columns > 1;
  const size_t group = gathers && p.count > 1 && p.b.matrix != 0 ? kGatheredElements / (p.k * p.n) : kGroup;
  const auto last_row = std::max<ptrdiff_t>(static_cast<ptrdiff_t>(p.m) - kRows, 0);
  const auto last_column = static_cast<ptrdiff_t>(p.n - tile.columns);
  SmallProducts tiles = p;
  for (size_t first = 0; first < p.count; first += group) {
    const auto index = static_cast<ptrdiff_t>(first);
    const std::byte* b = at.b + (index * p.b.matrix);
    tiles.count = std::min(group, p.count - first);
    if (gathers) {
      const bool is_shared = p.b.matrix == 0;
      if (first == 0 || !is_shared) {
        (size == sizeof(float) ? Gather<sizeof(float)> : Gather<sizeof(double)>)(p, b, is_shared ? 1 : tiles.count,
                                                                                 gathered);
      }
      b = gathered;
      const ptrdiff_t pitch = static_cast<ptrdiff_t>(p.n) * size;
      tiles.b = {is_shared ? 0 : static_cast<ptrdiff_t>(p.k) * pitch, pitch, size};
    }
    for (ptrdiff_t row = 0;; row = std::min(row + kRows, last_row)) {
      for (ptrdiff_t column = 0;; column = std::min(column + static_cast<ptrdiff_t>(tile.columns), last_column)) {
        const auto offset_in = [&](const SmallStrides& strides) {
          return (index * strides.matrix) + (row * strides.row);
        };
        tile.multiply(tiles, {at.a + offset_in(p.a), b + (column * tiles.b.column),
                              at.bias == nullptr ? nullptr : at.bias + offset_in(p.bias) + (column * size),
                              at.c + offset_in(p.c) + (column * size)});
        if (column == last_column) break;
      }
      if (row == last_row) break;
    }
  }
}

}  // namespace

const SmallKernels* SmallTable() {
  static constexpr SmallKernels kTable = {
      .most_work = HWY_MAX_BYTES * size_t{512}, .select = Select, .multiply = Multiply};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SmallKernels, SmallTable)
#endif
