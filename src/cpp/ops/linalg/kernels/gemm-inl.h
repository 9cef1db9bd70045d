// Products of parts of real strips, which the register tile reads without packing.
#if defined(LANEOPS_LINALG_GEMM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_GEMM_INL_H_
#undef LANEOPS_LINALG_GEMM_INL_H_
#else
#define LANEOPS_LINALG_GEMM_INL_H_
#endif

#include "loops/gemm/tile-inl.h"
#include "ops/linalg/kernels/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// Rows of a and b that all tiles of a^T b finish with while they are in the first-level cache.
inline constexpr size_t kDepthBlock = 64;

template <class T>
HWY_INLINE void ZeroRows(T* rows, size_t count) {
  for (size_t i = 0; i < count * kWidth<T>; i += kLanes<T>) hn::Store(hn::Zero(Tag<T>()), Tag<T>(), rows + i);
}

// One register tile of Gemm, whose first row is `row`. `b` and `c` point at its first column.
template <bool kTransposed, size_t kRows, size_t kVectors, class T>
HWY_INLINE void GemmTile(const T* a, const T* b, T* c, size_t row, size_t depth, size_t slope) {
  constexpr size_t kRowStep = kTransposed ? 1 : kWidth<T>;
  constexpr size_t kDepthStep = kTransposed ? kWidth<T> : 1;
  const Tag<T> d;
  const size_t begin = kTransposed && slope > 0 ? HWY_MIN(row >> (slope - 1), depth) : 0;
  const size_t end = !kTransposed && slope > 0 ? HWY_MIN((row + kRows) * slope, depth) : depth;
  c += row * kWidth<T>;
  Vec<T> sums[kRows][kVectors];
  a += row * kRowStep;
  const auto c_at = [c](size_t i, size_t j) { return c + i * kWidth<T> + j * kLanes<T>; };
  ForEachSum(sums, [&](Vec<T>& sum, size_t i, size_t j) HWY_ATTR { sum = hn::Load(d, c_at(i, j)); });
  AccumulateTile<kWidth<T>>(
      d, sums, [a](size_t i, size_t k) { return a[i * kRowStep + k * kDepthStep]; }, b, begin, end);
  ForEachSum(sums, [&](Vec<T> sum, size_t i, size_t j) HWY_ATTR { hn::Store(sum, d, c_at(i, j)); });
}

// c += a b, or with kTransposed, c += a^T b, where c has `rows` rows and `width` columns. Both are rounded up to whole
// tiles, and more rows than a tile's to a multiple of kRowMultiple. A `slope` of 1 or 2 saves work by promising that
// row i of `a` is zero from column (i + 1) * slope on.
template <bool kTransposed, class T>
HWY_NOINLINE void Gemm(const T* a, const T* b, T* c, size_t rows, size_t width, size_t depth, size_t slope = 0) {
  constexpr size_t kHalfTileRows = StripKernels::kRowMultiple;
  if (kHasHalfTiles && (width - 1) % kTileWidth<T> < kLanes<T> && (rows > kTileRows || kTileRows == kHalfTileRows)) {
    width -= (width - 1) % kTileWidth<T> + 1;
    for (size_t row = 0; row < rows; row += kHalfTileRows) {
      GemmTile<kTransposed, kHalfTileRows, 1>(a, b + width, c + width, row, depth, slope);
    }
  }
  for (size_t row = 0; row < rows; row += kTileRows) {
    for (size_t column = 0; column < width; column += kTileWidth<T>) {
      GemmTile<kTransposed, kTileRows, 2>(a, b + column, c + column, row, depth, slope);
    }
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
