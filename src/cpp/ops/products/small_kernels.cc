#include "ops/products/small_kernels.h"

#include <algorithm>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/small_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "loops/gemm/unaligned-inl.h"
#include "simd/fma-inl.h"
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

// Works on tiles of four rows by one vector. Those at the edges overlap the others, or repeat their last row. The
// same tile of several matrices is done in a row, which finds its addresses only once.
template <class T, size_t kLanes>
void MultiplySmall(const SmallProducts& p, const std::byte* a, const std::byte* b, const std::byte* bias,
                   std::byte* c) {
  const hn::CappedTag<T, kLanes> d;
  constexpr ptrdiff_t kRows = 4;
  constexpr ptrdiff_t kGroup = 32;
  constexpr ptrdiff_t kSize = sizeof(T);
  const auto last_row = static_cast<ptrdiff_t>(p.m - 1);
  const auto last_column = static_cast<ptrdiff_t>(p.n - kLanes);
  const auto tiles = [&](ptrdiff_t index, ptrdiff_t end, ptrdiff_t row, ptrdiff_t column, auto read_b) HWY_ATTR {
    const auto offset_of = [&](const SmallStrides& strides, ptrdiff_t i) {
      return (index * strides.matrix) + (std::min(row + i, last_row) * strides.row);
    };
    const SmallProducts q = p;
    for (; index < end; ++index) {
      hn::Vec<decltype(d)> sums[kRows];
      for (auto& sum : sums) sum = hn::Zero(d);
      HWY_UNROLL(1)
      for (ptrdiff_t k = 0; k < static_cast<ptrdiff_t>(q.k); ++k) {
        const auto b_k = read_b(b + (index * q.b.matrix) + (column * q.b.column) + (k * q.b.row));
        for (ptrdiff_t i = 0; i < kRows; ++i) {
          sums[i] = Fma(hn::Set(d, Read<T>(a + offset_of(q.a, i) + (k * q.a.column))), b_k, sums[i]);
        }
      }
      if (bias != nullptr) {
        for (ptrdiff_t i = 0; i < kRows; ++i) sums[i] += ReadVector(d, bias + offset_of(q.bias, i) + (column * kSize));
      }
      for (ptrdiff_t i = 0; i < kRows; ++i) WriteVector(sums[i], c + offset_of(q.c, i) + (column * kSize));
    }
  };
  const auto count = static_cast<ptrdiff_t>(p.count);
  const ptrdiff_t b_stride = p.b.column;
  for (ptrdiff_t first = 0; first < count; first += kGroup) {
    for (ptrdiff_t row = 0; row <= last_row; row += kRows) {
      for (ptrdiff_t column = 0;; column = std::min<ptrdiff_t>(column + kLanes, last_column)) {
        tiles(first, std::min(first + kGroup, count), row, column, [&](const std::byte* from) HWY_ATTR {
          return kLanes == 1 || b_stride == kSize ? ReadVector(d, from) : ReadStrided(d, from, b_stride);
        });
        if (column == last_column) break;
      }
    }
  }
}

// The widest vector that fits in a row.
template <class T, size_t kLanes = hn::MaxLanes(hn::ScalableTag<T>())>
SmallKernels::Multiply KernelFor(size_t n) {
  if constexpr (kLanes > 1) {
    if (n < kLanes) return KernelFor<T, kLanes / 2>(n);
  }
  return MultiplySmall<T, kLanes>;
}

SmallKernels::Multiply Select(DType dtype, size_t n) {
  return dtype == kFloat32 ? KernelFor<float>(n) : KernelFor<double>(n);
}

}  // namespace

const SmallKernels* SmallTable() {
  static constexpr SmallKernels kTable = {Select};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SmallKernels, SmallTable)
#endif
