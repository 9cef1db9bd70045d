// Strided matrices in memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace laneops {

// A run of evenly spaced matrices, or one matrix. Strides are in bytes. The default is no operand at all.
struct Matrices {
  static Matrices Dense(std::byte* origin, DType dtype, int64_t rows, int64_t columns);

  bool empty() const { return rows == 0 || columns == 0; }
  // Whether each matrix is row-major without gaps, and of `expected` dtype.
  bool IsDense(DType expected) const;

  std::byte* At(int64_t row, int64_t column) const { return origin + row * row_stride + column * column_stride; }

  // The run from matrix `index` on.
  Matrices From(int64_t index) const;
  Matrices Block(int64_t row, int64_t column, int64_t height, int64_t width) const;
  // The first matrix's blocks of `height` rows, from `row` on.
  Matrices RowBlocks(int64_t row, int64_t height) const;
  Matrices Transposed() const;
  Matrices UpsideDown() const;

  // The real part of an entry, for float32, float64 and their complex dtypes.
  double Real(int64_t row, int64_t column) const;
  void SetReal(int64_t row, int64_t column, double value) const;

  std::byte* origin = nullptr;
  DType dtype = kFloat32;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  int64_t stride = 0;
};

}  // namespace laneops
