#include "ops/linalg/strips.h"

#include <cstring>

#include "ops/linalg/kernels/linalg_kernels.h"

namespace laneops {

Strips::Strips(DType dtype, int64_t rows)
    : kernels_(LinalgKernels::Get()[dtype].strips),
      dtype_(dtype),
      rows_(rows),
      header_bytes_(int64_t{kernels_.header_rows} * kernels_.row_bytes) {
  const Checked padded_rows = Checked(rows / StripKernels::kRowMultiple + 1) * StripKernels::kRowMultiple;
  bytes_ = (padded_rows * kernels_.row_bytes + header_bytes_).value();
}

Matrices Strips::Rows(std::byte* strip, int64_t row, int64_t rows, int64_t columns) const {
  return {strip + row * kernels_.row_bytes,    dtype_, rows, columns, kernels_.row_bytes,
          static_cast<int64_t>(SizeOf(dtype_))};
}

Panel Strips::PanelOf(std::byte* strip, int64_t index, int64_t reflectors) const {
  return {.strip = strip,
          .triangle = nullptr,
          .rows = static_cast<size_t>(rows_),
          .first = static_cast<size_t>(index * width()),
          .count = static_cast<size_t>(ColumnsIn(index, reflectors))};
}

void Strips::Load(const Matrices& from, int64_t index, std::byte* strip, std::byte* scratch) const {
  const int64_t columns = ColumnsIn(index, from.columns);
  const int64_t covered = columns == width() ? from.rows * kernels_.row_bytes : 0;
  std::memset(strip + covered, 0, bytes_ - header_bytes_ - covered);
  Copy(from.Block(0, index * width(), from.rows, columns), Rows(strip, 0, from.rows, columns), scratch);
}

void Strips::LoadUpper(const Matrices& from, int64_t index, std::byte* strip, std::byte* scratch) const {
  const int64_t columns = ColumnsIn(index, from.columns);
  const int64_t rows = index * width() + columns;
  if (columns < width()) return Load(from, index, strip, scratch);
  Copy(from.Block(0, index * width(), rows, columns), Rows(strip, 0, rows, columns), scratch);
}

void Strips::SetDiagonal(std::byte* strip, int64_t index, int64_t columns) const {
  const int64_t count = ColumnsIn(index, columns);
  Matrices diagonal = Rows(strip, index * width(), count, 1);
  diagonal.row_stride += diagonal.column_stride;
  if (IsComplex(dtype_)) Clear(diagonal);
  for (int64_t i = 0; i < count; ++i) diagonal.SetReal(i, 0, 1);
}

void Strips::Store(std::byte* strip, const Matrices& to, int64_t index, std::byte* scratch) const {
  const int64_t columns = ColumnsIn(index, to.columns);
  Copy(Rows(strip, 0, to.rows, columns), to.Block(0, index * width(), to.rows, columns), scratch);
}

void Strips::ClearHeader(std::byte* strip) const { std::memset(strip - header_bytes_, 0, header_bytes_); }

}  // namespace laneops
