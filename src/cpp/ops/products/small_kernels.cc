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

// Works on tiles of four rows by one vector. Those at the edges overlap the others, or repeat their last row.
template <class T, size_t kLanes>
void MultiplySmall(const SmallProducts& p, const std::byte* a, const std::byte* b, const std::byte* bias,
                   std::byte* c) {
  const hn::CappedTag<T, kLanes> d;
  constexpr ptrdiff_t kRows = 4;
  constexpr ptrdiff_t kSize = sizeof(T);
  constexpr ptrdiff_t kBytes = kLanes * kSize;
  const auto last_row = static_cast<ptrdiff_t>(p.m - 1);
  const auto last_column = static_cast<ptrdiff_t>(p.n - kLanes);
  const auto depth = static_cast<ptrdiff_t>(p.k);
  const bool gathers = kLanes > 1 && p.b.column != kSize;
  HWY_ALIGN std::byte gathered[SmallKernels::kMaxSide * kBytes];
  for (ptrdiff_t index = 0; index < static_cast<ptrdiff_t>(p.count); ++index) {
    for (ptrdiff_t column = 0;; column = std::min<ptrdiff_t>(column + kLanes, last_column)) {
      const std::byte* const b_columns = b + (index * p.b.matrix) + (column * p.b.column);
      HWY_UNROLL(1)
      for (ptrdiff_t k = 0; gathers && k < depth; ++k) {
        WriteVector(ReadStrided(d, b_columns + (k * p.b.row), p.b.column), gathered + (k * kBytes));
      }
      for (ptrdiff_t first = 0; first <= last_row; first += kRows) {
        const auto offset_of = [&](const SmallStrides& strides, ptrdiff_t i) {
          return (index * strides.matrix) + (std::min(first + i, last_row) * strides.row);
        };
        hn::Vec<decltype(d)> sums[kRows];
        for (auto& sum : sums) sum = hn::Zero(d);
        const std::byte* const b_rows = gathers ? gathered : b_columns;
        const ptrdiff_t b_step = gathers ? kBytes : p.b.row;
        HWY_UNROLL(1)
        for (ptrdiff_t k = 0; k < depth; ++k) {
          const auto b_k = ReadVector(d, b_rows + (k * b_step));
          for (ptrdiff_t i = 0; i < kRows; ++i) {
            sums[i] = Fma(hn::Set(d, Read<T>(a + offset_of(p.a, i) + (k * p.a.column))), b_k, sums[i]);
          }
        }
        if (bias != nullptr) {
          for (ptrdiff_t i = 0; i < kRows; ++i)
            sums[i] += ReadVector(d, bias + offset_of(p.bias, i) + (column * kSize));
        }
        const SmallStrides c_strides = p.c;
        for (ptrdiff_t i = 0; i < kRows; ++i) WriteVector(sums[i], c + offset_of(c_strides, i) + (column * kSize));
      }
      if (column == last_column) break;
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
