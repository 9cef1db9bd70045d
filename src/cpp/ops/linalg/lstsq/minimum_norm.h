// The minimum-norm solution of a least-squares problem that is wide or may be rank-deficient, by a complete orthogonal
// decomposition, as in LAPACK's gelsy. Pivoted QR gives A P = Q R and the rank. Its first rows T, one per rank, are
// factored again as T^H = Z L, and x = P Z L^-H Q^H b.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/qr/factorization.h"
#include "ops/linalg/qr/strip_qr.h"

namespace laneops {

class MinimumNormSolver {
 public:
  MinimumNormSolver(const QrProblem& problem, double rcond);

  int64_t memory_bytes() const { return memory_.size(); }

  // Returns the rank. If `a` is not finite, that is 0 and `x` is NaN.
  int64_t Solve(const Matrices& a, const Matrices& b, const Matrices& x, std::byte* memory) const;

 private:
  // The second factorization. Its Q, seeded with L^-H Q^H b, is the solution.
  QrProblem Transposed(int64_t rank) const;
  // Overwrites `t` and `c`. Returns the condition of the triangle that it solved with.
  double SolveTrapezoid(const Matrices& t, const Matrices& c, const Matrices& y, std::byte* memory) const;

  const StripQr pivoted_;
  const double rcond_;
  WorkspaceLayout memory_;
  int64_t scratch_;
  int64_t r_;
  int64_t l_;
  int64_t c_;
  int64_t permutation_;
  int64_t y_;
  int64_t x_;
  int64_t state_;
  int64_t solver_;
};

}  // namespace laneops
