// The geometry of strips (see kernels/linalg_kernels.h) that hold a given number of rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/arithmetic.h"
#include "ops/linalg/kernels/linalg_kernels.h"
#include "ops/linalg/matrix_copy.h"

namespace laneops {

class Strips {
 public:
  Strips(DType dtype, int64_t rows);

  const StripKernels& kernels() const { return kernels_; }
  int64_t width() const { return kernels_.columns; }
  // The strips that `columns` fill, and the columns in one of them.
  int64_t CountFor(int64_t columns) const { return CeilDiv(columns, width()); }
  int64_t ColumnsIn(int64_t index, int64_t columns) const { return std::min(width(), columns - index * width()); }
  // From one strip to the next.
  int64_t bytes() const { return bytes_; }
  // Of a panel's `triangle`.
  int64_t triangle_bytes() const { return int64_t{2} * (IsComplex(dtype_) ? 2 : 1) * width() * kernels_.row_bytes; }

  std::byte* At(std::byte* memory, int64_t index) const { return memory + index * bytes_ + header_bytes_; }
  // A strip's rows from `row` on.
  Matrices Rows(std::byte* strip, int64_t row, int64_t rows, int64_t columns) const;
  // The panel at strip `index` of a matrix with `reflectors` in all. It has no `triangle` yet.
  Panel PanelOf(std::byte* strip, int64_t index, int64_t reflectors) const;

  // Fills a strip with zeros, but for strip `index` of `from`, which may have fewer rows.
  void Load(const Matrices& from, int64_t index, std::byte* strip, std::byte* scratch) const;
  // The same for a square, but stops at the end of the strip's diagonal block.
  void LoadUpper(const Matrices& from, int64_t index, std::byte* strip, std::byte* scratch) const;
  // Sets the diagonal to 1 in strip `index` of a matrix with `columns` in all.
  void SetDiagonal(std::byte* strip, int64_t index, int64_t columns) const;
  // Writes the top of a strip to strip `index` of `to`.
  void Store(std::byte* strip, const Matrices& to, int64_t index, std::byte* scratch) const;
  void ClearHeader(std::byte* strip) const;

 private:
  const StripKernels& kernels_;
  DType dtype_;
  int64_t rows_;
  int64_t header_bytes_;
  int64_t bytes_;
};

}  // namespace laneops
