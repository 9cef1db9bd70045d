#include "ops/linalg/pivoted_rows.h"

#include <algorithm>
#include <cstring>

#include "ops/linalg/matrix_copy.h"
#include "runtime/plan.h"

namespace laneops {

PivotedRows::PivotedRows(DType dtype, int64_t rows, int64_t columns, int64_t b_columns, bool has_spare_row)
    : dtype_(dtype), rows_(rows), columns_(columns), b_columns_(b_columns) {
  const auto size = static_cast<int64_t>(SizeOf(dtype));
  const auto padded = [size](int64_t count) {
    return Checked(CeilDiv(count, PivotedSystem::kBlockBytes / size)) * PivotedSystem::kBlockBytes;
  };
  a_bytes_ = padded(columns).value();
  // An odd number of blocks, so that the rows do not evict each other.
  pitch_ = (padded(b_columns) + a_bytes_ + kRowBlockBytes).value();
  WorkspaceLayout memory;
  memory.Reserve(Checked(rows) * pitch_);
  swaps_ = memory.Reserve(Checked(std::min(rows, columns)) * int64_t{2 * sizeof(int32_t)});
  taus_ = memory.Reserve(Checked(std::min(rows, columns)) * size);
  spare_row_ = has_spare_row ? memory.Reserve(a_bytes_) : 0;
  memory_bytes_ = memory.size();
}

PivotedSystem PivotedRows::At(std::byte* memory) const {
  const auto size = static_cast<int64_t>(SizeOf(dtype_));
  return {.a = {memory, dtype_, rows_, columns_, pitch_, size},
          .b = {memory + a_bytes_, dtype_, rows_, b_columns_, pitch_, size},
          .swaps = reinterpret_cast<int32_t*>(memory + swaps_),
          .taus = memory + taus_,
          .row = spare_row_ > 0 ? memory + spare_row_ : nullptr};
}

PivotedSystem PivotedRows::Load(const Matrices& a, const Matrices& b, std::byte* memory, std::byte* scratch) const {
  const PivotedSystem system = At(memory);
  const int64_t used = columns_ * system.a.column_stride;
  for (int64_t row = 0; row < rows_; ++row) std::memset(system.a.At(row, columns_), 0, pitch_ - used);
  Copy(a, system.a, scratch);
  Copy(b, system.b, scratch);
  return system;
}

void Conjugate(const Matrices& matrix) {
  for (int64_t row = 0; IsComplex(matrix.dtype) && row < matrix.rows; ++row) {
    for (int64_t column = 0; column < matrix.columns; ++column)
      reinterpret_cast<double*>(matrix.At(row, column))[1] *= -1;
  }
}

}  // namespace laneops
