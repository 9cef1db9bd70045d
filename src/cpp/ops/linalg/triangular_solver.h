// Back substitution in an upper triangular matrix with a real diagonal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/matrix_copy.h"
#include "ops/linalg/strips.h"

namespace laneops {

// Each diagonal entry of the R of pivoted QR is at least the reciprocal of the largest row norm of any R^-1, and the
// first is the largest column norm. `condition` is the product of those two norms, squared. The margin allows for
// rounding, and for its being an estimate. False for NaN, and so for a condition that overflowed.
inline bool ShowsFullRank(double condition, double rcond) {
  constexpr double kMargin = 64;
  return condition * kMargin * rcond * rcond < 1;
}

class TriangularSolver {
 public:
  // Allocates nothing. A smaller system needs no more memory.
  TriangularSolver(DType dtype, int64_t size, int64_t right_hand_sides);

  int64_t memory_bytes() const;

  // Writes r^-1 c to `x`, which may be `c`. Returns the largest squared column norm of `r` times an estimate of the
  // largest squared row norm of its inverse. `scratch` is that of Copy.
  double Solve(const Matrices& r, const Matrices& c, const Matrices& x, std::byte* memory, std::byte* scratch) const;

 private:
  void FillProbes(std::byte* strip) const;

  Strips strips_;
  DType dtype_;
  int64_t size_;
  int64_t x_strips_;
};

}  // namespace laneops
