// What eigh and svd ask of their algorithms.
#pragma once

#include <cstdint>

#include "core/dtype.h"
#include "loops/matrices.h"

namespace laneops {

struct SpectralProblem {
  DType dtype = kFloat32;  // float32 or float64
  bool symmetric = false;  // whether it is eigh's
  bool has_vectors = false;
  bool converts = false;  // whether any operand has another dtype
  int threads = 1;        // that share one matrix
  int64_t rows = 0;       // at least as many as columns
  int64_t columns = 0;
  int64_t left_vectors = 0;  // none, or one for each column or for each row
};

// `values` is one row, and each vector is a row. A symmetric matrix has only right ones. An empty operand is left out.
struct SpectralOperands {
  enum Index : uint8_t { kA, kValues, kLeft, kRight, kCount };

  const Matrices& a() const { return all[kA]; }
  const Matrices& values() const { return all[kValues]; }
  const Matrices& left() const { return all[kLeft]; }
  const Matrices& right() const { return all[kRight]; }

  Matrices all[kCount];
};

}  // namespace laneops
