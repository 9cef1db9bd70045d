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

// A vector whose lanes lie `stride` bytes apart.
template <class D>
HWY_INLINE hn::Vec<D> ReadStrided(D d, const std::byte* from, ptrdiff_t stride) {
  using T = hn::TFromD<D>;
  constexpr auto kLanes = static_cast<ptrdiff_t>(hn::MaxLanes(D()));
  if constexpr (kLanes * sizeof(T) > 16) {
    const hn::Half<D> half;
    return hn::Combine(d, ReadStrided(half, from + (kLanes / 2 * stride), stride), ReadStrided(half, from, stride));
  } else {
    const auto lane = [&](ptrdiff_t i) { return Read<T>(from + (std::min(i, kLanes - 1) * stride)); };
    if constexpr (sizeof(T) == 8) {
      return hn::Dup128VecFromValues(d, lane(0), lane(1));
    } else {
      return hn::Dup128VecFromValues(d, lane(0), lane(1), lane(2), lane(3));
    }
  }
}

constexpr ptrdiff_t kRows = SmallKernels::kTileRows;

// One tile of each of the matrices [index, end), which finds its addresses only once.
template <size_t kVectors, class D>
HWY_INLINE void MultiplyTiles(D d, const SmallProducts p, const SmallOrigins at, ptrdiff_t index, ptrdiff_t end,
                              ptrdiff_t row, ptrdiff_t column) {
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  constexpr auto kLanes = static_cast<ptrdiff_t>(hn::MaxLanes(D()));
  constexpr ptrdiff_t kSize = sizeof(T);
  const auto row_of = [&](const SmallStrides& strides, size_t i) {
    return (index * strides.matrix) + (std::min<ptrdiff_t>(row + i, p.m - 1) * strides.row);
  };
  const auto element_of = [&](const SmallStrides& strides, size_t i, ptrdiff_t j) {
    return row_of(strides, i) + ((column + (j * kLanes)) * kSize);
  };
  for (; index < end; ++index) {
    V sums[kRows][kVectors];
    ForEachSum(sums, [&](V& sum, size_t /*i*/, size_t /*j*/) HWY_ATTR { sum = hn::Zero(d); });
    const auto accumulate = [&](auto read_b) LANEOPS_INLINED {
      HWY_UNROLL(1)
      for (ptrdiff_t k = 0; k < static_cast<ptrdiff_t>(p.k); ++k) {
        const std::byte* const b = at.b + (index * p.b.matrix) + (column * p.b.column) + (k * p.b.row);
        ForEachSum(sums, [&](V& sum, size_t i, ptrdiff_t j) LANEOPS_INLINED {
          sum = Fma(hn::Set(d, Read<T>(at.a + row_of(p.a, i) + (k * p.a.column))), read_b(b, j * kLanes), sum);
        });
      }
    };
    if (kLanes == 1 || p.b.column == kSize) {
      accumulate([&](const std::byte* b, ptrdiff_t j) LANEOPS_INLINED { return ReadVector(d, b + (j * kSize)); });
    } else {
      accumulate([&](const std::byte* b, ptrdiff_t j)
                     LANEOPS_INLINED { return ReadStrided(d, b + (j * p.b.column), p.b.column); });
    }
    if (at.bias != nullptr) {
      ForEachSum(
          sums, [&](V& sum, size_t i, size_t j) HWY_ATTR { sum += ReadVector(d, at.bias + element_of(p.bias, i, j)); });
    }
    ForEachSum(sums, [&](V sum, size_t i, size_t j) HWY_ATTR { WriteVector(sum, at.c + element_of(p.c, i, j)); });
  }
}

// Tiles at the edges overlap the others, or repeat their last row.
template <class T, size_t kLanes, size_t kVectors>
void MultiplySmall(const SmallProducts& p, const SmallOrigins& origins) {
  constexpr ptrdiff_t kGroup = 32;
  constexpr ptrdiff_t kWidth = kLanes * kVectors;
  const auto count = static_cast<ptrdiff_t>(p.count);
  const auto last_column = static_cast<ptrdiff_t>(p.n) - kWidth;
  for (ptrdiff_t first = 0; first < count; first += kGroup) {
    for (ptrdiff_t row = 0; row < static_cast<ptrdiff_t>(p.m); row += kRows) {
      for (ptrdiff_t column = 0;; column = std::min(column + kWidth, last_column)) {
        MultiplyTiles<kVectors>(hn::CappedTag<T, kLanes>(), p, origins, first, std::min(first + kGroup, count), row,
                                column);
        if (column == last_column) break;
      }
    }
  }
}

// The widest tile that fits in a row.
template <class T, size_t kLanes = hn::MaxLanes(hn::ScalableTag<T>()), size_t kVectors = 2>
SmallKernels::Multiply KernelFor(size_t n) {
  if constexpr (kLanes > 1) {
    if (n < kLanes * kVectors) return KernelFor<T, kLanes * kVectors / 2, 1>(n);
  }
  return MultiplySmall<T, kLanes, kVectors>;
}

SmallKernels::Multiply Select(DType dtype, size_t n) {
  return dtype == kFloat32 ? KernelFor<float>(n) : KernelFor<double>(n);
}

}  // namespace

const SmallKernels* SmallTable() {
  static constexpr SmallKernels kTable = {.most_work = HWY_MAX_BYTES * size_t{512}, .select = Select};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SmallKernels, SmallTable)
#endif
