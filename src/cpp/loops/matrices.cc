#include "loops/matrices.h"

#include "core/arithmetic.h"

namespace laneops {

LANEOPS_ONE_COPY Matrices Matrices::Dense(std::byte* origin, DType dtype, int64_t rows, int64_t columns) {
  const auto size = static_cast<int64_t>(SizeOf(dtype));
  return {origin, dtype, rows, columns, columns * size, size, rows * columns * size};
}

bool Matrices::IsDense(DType expected) const {
  const auto size = static_cast<int64_t>(SizeOf(expected));
  return dtype == expected && (columns == 1 || column_stride == size) && (rows == 1 || row_stride == columns * size);
}

LANEOPS_ONE_COPY Matrices Matrices::From(int64_t index) const {
  return {origin + index * stride, dtype, rows, columns, row_stride, column_stride, stride};
}

LANEOPS_ONE_COPY Matrices Matrices::Block(int64_t row, int64_t column, int64_t height, int64_t width) const {
  return {At(row, column), dtype, height, width, row_stride, column_stride, stride};
}

LANEOPS_ONE_COPY Matrices Matrices::RowBlocks(int64_t row, int64_t height) const {
  return {At(row, 0), dtype, height, columns, row_stride, column_stride, height * row_stride};
}

LANEOPS_ONE_COPY Matrices Matrices::Transposed() const {
  return {origin, dtype, columns, rows, column_stride, row_stride, stride};
}

LANEOPS_ONE_COPY Matrices Matrices::UpsideDown() const {
  return {At(rows - 1, 0), dtype, rows, columns, -row_stride, column_stride, stride};
}

double Matrices::Real(int64_t row, int64_t column) const {
  const std::byte* entry = At(row, column);
  return RealOf(dtype) == kFloat64 ? *reinterpret_cast<const double*>(entry) : *reinterpret_cast<const float*>(entry);
}

void Matrices::SetReal(int64_t row, int64_t column, double value) const {
  if (RealOf(dtype) == kFloat64) {
    *reinterpret_cast<double*>(At(row, column)) = value;
  } else {
    *reinterpret_cast<float*>(At(row, column)) = static_cast<float>(value);
  }
}

}  // namespace laneops
