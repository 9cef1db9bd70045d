// Solves R X = C for an upper triangle, and finds out how well conditioned that was.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/solve/strip_lu.h"

namespace laneops {

class ProbedTriangle {
 public:
  // Sums of squares, which are NaN or infinite if anything overflowed.
  struct Condition {
    double plain;   // those of R times those of its inverse
    double scaled;  // those of the inverse, had the columns of R length 1
  };

  // With `inverts`, X is followed by the columns of R^-1. Otherwise its norms are only estimated.
  ProbedTriangle(DType dtype, int64_t side, int64_t columns, bool inverts, int threads);

  int64_t state_bytes() const { return state_bytes_; }
  int64_t scratch_bytes() const { return solver_.memory_bytes(); }

  // The caller fills the first two, with zeros below the diagonal.
  Matrices R(std::byte* state) const { return Matrices::Dense(state, dtype_, side_, side_); }
  Matrices C(std::byte* state) const { return WithProbes(state + c_).Block(0, 0, side_, columns_); }
  Matrices X(std::byte* state) const { return WithProbes(state + x_).Block(0, 0, side_, columns_); }

  Condition Solve(std::byte* state, std::byte* scratch) const;

 private:
  Matrices WithProbes(std::byte* origin) const { return Matrices::Dense(origin, dtype_, side_, columns_ + probes_); }

  const DType dtype_;
  const int64_t side_;
  const int64_t columns_;
  const int64_t probes_;  // the identity if there is one for each row
  const StripLu solver_;
  // In the state, after R.
  int64_t c_;
  int64_t x_;
  int64_t lengths_;
  int64_t state_bytes_;
};

}  // namespace laneops
