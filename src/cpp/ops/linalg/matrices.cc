#include "ops/linalg/matrices.h"

#include <cstring>

#include "loops/transfer.h"
#include "ops/linalg/kernels/linalg_kernels.h"

namespace laneops {
namespace {

// The longest row that Clear copies without Transfer.
constexpr int64_t kZeroBytes = 128;

View ViewOf(const Matrices& matrices, int64_t count) {
  const auto size = static_cast<int64_t>(SizeOf(matrices.dtype));
  return {.dtype = matrices.dtype,
          .shape = {count, matrices.rows, matrices.columns},
          .strides = {matrices.stride / size, matrices.row_stride / size, matrices.column_stride / size}};
}

}  // namespace

Matrices Matrices::Dense(std::byte* origin, DType dtype, int64_t rows, int64_t columns) {
  const auto size = static_cast<int64_t>(SizeOf(dtype));
  return {origin, dtype, rows, columns, columns * size, size, rows * columns * size};
}

bool Matrices::IsDense(DType expected) const {
  const auto size = static_cast<int64_t>(SizeOf(expected));
  return dtype == expected && (columns == 1 || column_stride == size) && (rows == 1 || row_stride == columns * size);
}

Matrices Matrices::From(int64_t index) const {
  return {origin + index * stride, dtype, rows, columns, row_stride, column_stride, stride};
}

Matrices Matrices::Block(int64_t row, int64_t column, int64_t height, int64_t width) const {
  return {At(row, column), dtype, height, width, row_stride, column_stride, stride};
}

Matrices Matrices::RowBlocks(int64_t row, int64_t height) const {
  return {At(row, 0), dtype, height, columns, row_stride, column_stride, height * row_stride};
}

Matrices Matrices::Transposed() const { return {origin, dtype, columns, rows, column_stride, row_stride, stride}; }

Matrices Matrices::UpsideDown() const {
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

void Copy(const Matrices& from, const Matrices& to, std::byte* scratch, int64_t count) {
  if (from.empty()) return;
  const auto size = static_cast<int64_t>(SizeOf(from.dtype));
  const bool by_rows = from.columns == 1 || (from.column_stride == size && to.column_stride == size);
  // A small matrix is factored in less time than a few Transfers take to set up.
  if (count == 1 && from.dtype == to.dtype && size >= 4 && by_rows) {
    LinalgKernels::Get().copy_rows(from.origin, from.row_stride, to.origin, to.row_stride, from.rows,
                                   from.columns * size);
  } else {
    Transfer(ViewOf(from, count), from.origin, ViewOf(to, count), to.origin,
             from.dtype == to.dtype ? nullptr : scratch);
  }
}

void Clear(const Matrices& to) {
  alignas(16) std::byte zeros[kZeroBytes] = {};
  const auto size = static_cast<int64_t>(SizeOf(to.dtype));
  Copy({zeros, to.dtype, to.rows, to.columns, 0, to.columns * size <= kZeroBytes ? size : 0}, to, nullptr);
}

}  // namespace laneops
