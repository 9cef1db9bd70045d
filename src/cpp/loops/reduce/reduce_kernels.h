// Sums for mean, and extremes for calibrate.
#pragma once

#include <cstddef>
#include <cstdint>

namespace laneops {

// An [outer, depth, inner] block, to be folded along its depth into contiguous [outer, inner] results. The inner axis
// has stride 1; when it has length 1, the depth has. Strides are in elements.
struct FoldBlock {
  // These keep any element within 27 additions of its result, which is what bounds the error of a mean.
  static constexpr size_t kMaxRowDepth = size_t{1} << 15;  // where inner is 1
  static constexpr size_t kMaxColumnDepth = 128;
  // Columns whose rows follow each other without gaps may be deeper, up to this many elements.
  static constexpr size_t kMaxPackedElements = size_t{1} << 14;

  size_t outer;
  size_t depth;
  size_t inner;
  ptrdiff_t outer_stride;
  ptrdiff_t depth_stride;
};

// Which magnitudes a peak is taken over. Infinities and NaNs never count.
enum class Side : uint8_t { kBoth, kPositive, kNegative };

// The range of codes that a calibration spreads values over.
struct CodeRange {
  double steps;
  int32_t lowest;
};

// All arrays have one floating-point type, unless they say otherwise.
struct ReduceKernelsOfType {
  void (*sum)(const void* in, const FoldBlock& block, void* sums);
  // Sums the elements times 2^-64, which cannot overflow.
  void (*sum_scaled)(const void* in, const FoldBlock& block, void* sums);
  // Adds to running sums that are each kept as two words, so that their error does not grow with their length.
  void (*add_sums)(const void* sums, size_t count, void* high, void* low);
  // Returns whether every mean is finite.
  bool (*divide)(const void* sums, size_t count, double length, void* means);
  // Replaces the means that are not finite with those of scaled sums.
  void (*divide_scaled)(const void* sums, size_t count, double length, void* means);

  // Peaks are opaque to the caller. Zero bits stand for a peak of nothing.
  void (*peak)(const void* in, const FoldBlock& block, Side side, void* peaks);
  void (*add_peaks)(const void* peaks, size_t count, void* total);
  // `zero_points` may be null.
  void (*calibrate)(const void* above, const void* below, size_t count, CodeRange codes, float* scales,
                    int32_t* zero_points);
};

// The arrays of results are padded: a kernel may read and write this many bytes past their ends.
inline constexpr size_t kReducePadding = 64;

struct ReduceKernels {
  static const ReduceKernels& Get();

  ReduceKernelsOfType float32;
  ReduceKernelsOfType float64;
};

}  // namespace laneops
