// The loops of Gemm, over blocks that fit the caches. They see real numbers only, and strides in bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "loops/gemm/gemm.h"

namespace laneops {

// Rows whose elements are contiguous.
struct DenseRows {
  const std::byte* row(size_t index) const { return data + (static_cast<ptrdiff_t>(index) * stride); }

  const std::byte* data;
  ptrdiff_t stride;
};

// c = a b, c += a b or c -= a b. Each kernel has its own layout of `b`.
struct GemmBlock {
  size_t rows;
  size_t columns;
  size_t depth;
  DenseRows a;
  DenseRows b;
  std::byte* c;
  ptrdiff_t c_row_stride;
  ptrdiff_t c_column_stride;
  size_t c_parts;  // adjacent columns that are one element of c, and share a column stride
  GemmUpdate update;
};

struct GemmKernels {
  static const GemmKernels& Get();

  struct ForDType {
    size_t tile_rows;
    size_t panel_bytes;  // of one row of a panel
    size_t least_dot_depth;
    // Each "row" of b is an aligned panel: `depth` rows of a few columns, padded with zeros.
    void (*tiles)(const GemmBlock& block);
    // For few rows of a. The rows of b are its columns.
    void (*dots)(const GemmBlock& block);
    // For few rows of a. The rows of b are its rows, and those of c are contiguous.
    void (*row_sums)(const GemmBlock& block);
    // Fills in every second row of a panel of complex numbers, which makes it the real matrix of their products.
    void (*expand_complex)(std::byte* panel, size_t depth, bool conjugate_a, bool conjugate_b);
  };

  const ForDType& operator[](DType dtype) const { return by_dtype[RealOf(dtype) == kFloat64 ? 1 : 0]; }

  ForDType by_dtype[2];
};

}  // namespace laneops
