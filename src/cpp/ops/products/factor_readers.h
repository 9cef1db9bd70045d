// Parts of one matrix of a factor, in the forms that kernels take. Each reader reserves its own scratch memory, and
// what it returns lasts until its next call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "loops/box_io.h"
#include "loops/gemm/gemm_kernels.h"
#include "loops/gemm/index_range.h"
#include "ops/products/product.h"
#include "ops/quantization/block_map.h"

namespace laneops::products {

// The numbers that the factor stands for, as floats.
class ValueReader {
 public:
  ValueReader(const Factor& factor, DType dtype, size_t max_count, WorkspaceLayout& scratch);

  // Rows and columns are those of the factor's views. The result has no gaps, and may be in `buffer`.
  const std::byte* Read(const FactorOrigins& origins, IndexRange rows, IndexRange columns, std::byte* buffer,
                        std::byte* scratch) const;

 private:
  std::optional<BlockMap> dequantizer_;
  std::optional<BoxReader> cast_;
};

// Lines of codes that are contiguous, and may be read up to a multiple of CodeKernels::step_bytes.
class CodeReader {
 public:
  // Whether the codes lie in memory as lines.
  static bool HasLines(const Factor& factor);

  // `dtype` is the factor's own if it HasLines, or else the unpacked one.
  CodeReader(const Factor& factor, DType dtype, size_t max_lines, size_t max_depth, WorkspaceLayout& scratch);

  DType dtype() const { return dtype_; }
  // Those, from the first on, that are read where they lie. Any number of them can be read at once.
  size_t lines_in_place() const { return lines_in_place_; }

  // `depth` starts on a byte.
  DenseRows Read(const std::byte* origin, IndexRange lines, IndexRange depth, std::byte* scratch) const;

 private:
  const Factor& factor_;
  DType dtype_;
  size_t lines_in_place_ = 0;
  std::optional<BoxReader> unpacker_;
  int64_t buffer_ = 0;
};

// The scales or the zero points as float32, one for each segment of each line.
class NumberReader {
 public:
  // If `numbers` is absent, each is `fallback`. No segment spans two blocks.
  NumberReader(const Factor& factor, const View& numbers, float fallback, size_t segment, size_t max_lines,
               size_t max_depth, WorkspaceLayout& scratch);

  // Returns them as [line][segment] without gaps, at any alignment.
  const std::byte* ByLines(const std::byte* origin, IndexRange lines, IndexRange depth, std::byte* scratch) const;
  // Returns them as [segment][max_lines], aligned.
  const float* BySegments(const std::byte* origin, IndexRange lines, IndexRange depth, std::byte* scratch) const;

 private:
  const float* Spread(const std::byte* origin, IndexRange lines, IndexRange depth, size_t line_pitch,
                      size_t segment_pitch, std::byte* scratch) const;
  // The blocks that hold some elements, as lines and along them.
  Box BlocksOf(IndexRange lines, IndexRange depth) const;

  const Factor& factor_;
  float fallback_;
  size_t segment_;
  size_t max_lines_;
  size_t block_lines_;
  size_t block_depth_;
  std::optional<BoxReader> reader_;
  int64_t buffer_;
};

}  // namespace laneops::products
