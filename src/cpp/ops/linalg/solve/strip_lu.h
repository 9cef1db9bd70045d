// Solves one square system by blocked, left-looking LU with partial pivoting, or one triangular system. The right-hand
// sides are further strips, which meet each panel as those of the matrix do and are then substituted back.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "ops/linalg/kernels/solver_kernels.h"
#include "ops/linalg/strip_sweep.h"

namespace laneops {

class StripLu {
 public:
  // Allocates nothing. `copy_bytes` is the scratch that Copy needs for the operands.
  StripLu(DType dtype, int64_t side, int64_t b_columns, MatrixForm form, int64_t copy_bytes, int threads);

  static double Work(int64_t side, int64_t b_columns, MatrixForm form);

  int64_t memory_bytes() const { return memory_bytes_; }

  // An empty `b` stands for the identity.
  void Solve(const Matrices& a, const Matrices& b, const Matrices& x, std::byte* memory) const;

 private:
  // The strips of B are numbered after those of A.
  std::byte* StripAt(std::byte* memory, const Bundle& bundle, int64_t strip) const;
  std::byte* ScratchOf(std::byte* memory, const Bundle& bundle) const;
  Panel PanelAt(std::byte* memory, int64_t strip) const;
  int32_t* PivotsOf(std::byte* memory, const Panel& panel) const;

  void Load(const Matrices& a, const Matrices& b, std::byte* memory, const Bundle& bundle) const;
  void Factor(std::byte* memory, const Bundle& bundle, int64_t strip) const;

  const SolverKernels::ForDType& kernels_;
  const Strips strips_;
  const DType dtype_;
  const MatrixForm form_;
  const int64_t side_;
  const int64_t b_columns_;
  const int64_t panels_;
  const int64_t all_strips_;
  const StripSweep sweep_;
  const int64_t pitch_;  // of a transposed panel
  // In the memory, after the strips of A.
  int64_t triangles_;
  int64_t pivots_;
  int64_t workers_;
  int64_t memory_bytes_;
  // In each worker's share, after the scratch of Copy.
  int64_t transposed_;
  int64_t b_strips_;
  int64_t worker_bytes_;
};

}  // namespace laneops
