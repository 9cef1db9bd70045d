// The memory of a PivotedSystem: one copy of the matrix, with nothing more for each column but an optional spare row.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/kernels/solver_kernels.h"

namespace laneops {

class PivotedRows {
 public:
  // `dtype` is float64 or complex128.
  PivotedRows(DType dtype, int64_t rows, int64_t columns, int64_t b_columns, bool has_spare_row);

  int64_t memory_bytes() const { return memory_bytes_; }

  PivotedSystem At(std::byte* memory) const;
  // Copies `a` and `b` in; the latter may be empty, and stands for zeros then. `scratch` is that of Copy.
  PivotedSystem Load(const Matrices& a, const Matrices& b, std::byte* memory, std::byte* scratch) const;

 private:
  DType dtype_;
  int64_t rows_;
  int64_t columns_;
  int64_t b_columns_;
  int64_t a_bytes_;  // of a row, padding included
  int64_t pitch_;
  int64_t swaps_;
  int64_t taus_;
  int64_t spare_row_;
  int64_t memory_bytes_;
};

// Negates the imaginary parts of a complex128 matrix, and leaves a real one alone.
void Conjugate(const Matrices& matrix);

}  // namespace laneops
