#include "ops/linalg/lstsq/minimum_norm.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "ops/linalg/triangular_solver.h"

namespace laneops {
namespace {

QrProblem WithPivoting(QrProblem problem) {
  problem.pivoting = true;
  return problem;
}

// The real or the imaginary parts of complex matrices.
Matrices Parts(Matrices matrices, bool imaginary) {
  matrices.dtype = RealOf(matrices.dtype);
  if (imaginary) matrices.origin += SizeOf(matrices.dtype);
  return matrices;
}

void Conjugate(const Matrices& matrix) {
  if (!IsComplex(matrix.dtype)) return;
  const Matrices imaginary = Parts(matrix, true);
  for (int64_t row = 0; row < matrix.rows; ++row) {
    for (int64_t column = 0; column < matrix.columns; ++column)
      imaginary.SetReal(row, column, -imaginary.Real(row, column));
  }
}

void FillColumn(const Matrices& matrix, int64_t column, double value) {
  for (int64_t row = 0; row < matrix.rows; ++row) {
    matrix.SetReal(row, column, value);
    if (IsComplex(matrix.dtype)) Parts(matrix, true).SetReal(row, column, value);
  }
}

}  // namespace

MinimumNormSolver::MinimumNormSolver(const QrProblem& problem, double rcond)
    : pivoted_(WithPivoting(problem), 1), rcond_(rcond) {
  const int64_t k = problem.reflectors();
  const StripQr transposed(Transposed(k), 1);
  scratch_ = memory_.Reserve(std::max(pivoted_.scratch_bytes(), transposed.scratch_bytes()));
  state_ = memory_.Reserve(std::max(pivoted_.state_bytes(), transposed.state_bytes()));
  solver_ = memory_.Reserve(TriangularSolver(problem.dtype, k, problem.b_columns).memory_bytes());
  r_ = ReserveMatrix(memory_, problem.dtype, k, problem.columns);
  l_ = ReserveMatrix(memory_, problem.dtype, k, k);
  c_ = ReserveMatrix(memory_, problem.dtype, k, problem.b_columns);
  permutation_ = ReserveMatrix(memory_, kInt32, 1, problem.columns);
  y_ = ReserveMatrix(memory_, problem.dtype, problem.columns, problem.b_columns);
  x_ = ReserveMatrix(memory_, problem.dtype, problem.columns, problem.b_columns);
}

int64_t MinimumNormSolver::Solve(const Matrices& a, const Matrices& b, const Matrices& x, std::byte* memory) const {
  const QrProblem& problem = pivoted_.problem();
  const int64_t k = problem.reflectors();
  const int64_t n = problem.columns;
  const Matrices r = Matrices::Dense(memory + r_, problem.dtype, k, n);
  const Matrices c = Matrices::Dense(memory + c_, problem.dtype, k, b.columns);
  const Matrices y = Matrices::Dense(memory + y_, problem.dtype, n, b.columns);
  if (k < n) {
    // A wide matrix can be its own T. Frobenius norms then bound its singular values, and those the pivoted diagonal.
    Copy(a, r, memory + scratch_);
    Copy(b, c, memory + scratch_);
    const double slack = static_cast<double>(k) * static_cast<double>(k) * static_cast<double>(n - k + 1);
    if (ShowsFullRank(SolveTrapezoid(r, c, y, memory) * slack, rcond_)) {
      Copy(y, x, memory + scratch_);
      return k;
    }
  }

  const Matrices permutation = Matrices::Dense(memory + permutation_, kInt32, 1, n);
  pivoted_.Factor({.a = a, .b = b, .r = r, .c = c, .permutation = permutation}, 0, 1,
                  {memory + state_, memory + scratch_});

  const double largest = std::abs(r.Real(0, 0));
  int64_t rank = 0;
  while (rank < k && std::abs(r.Real(rank, rank)) > rcond_ * largest) ++rank;
  if (x.empty()) return rank;

  if (rank > 0) {
    SolveTrapezoid(r.RowBlocks(0, rank), c.RowBlocks(0, rank), y, memory);
  } else {
    for (int64_t column = 0; column < y.columns; ++column) {
      const bool finite = std::isfinite(largest) && std::isfinite(c.Real(0, column));
      FillColumn(y, column, finite ? 0 : std::numeric_limits<double>::quiet_NaN());
    }
  }

  const Matrices in_order = Matrices::Dense(memory + x_, problem.dtype, n, b.columns);
  const auto* const columns = reinterpret_cast<const int32_t*>(permutation.origin);
  for (int64_t row = 0; row < n; ++row) std::memcpy(in_order.At(columns[row], 0), y.At(row, 0), y.row_stride);
  Copy(in_order, x, memory + scratch_);
  return rank;
}

QrProblem MinimumNormSolver::Transposed(int64_t rank) const {
  const QrProblem& problem = pivoted_.problem();
  return {.dtype = problem.dtype,
          .rows = problem.columns,
          .columns = rank,
          .q_columns = problem.b_columns,
          .seed = Seed::kDense};
}

double MinimumNormSolver::SolveTrapezoid(const Matrices& t, const Matrices& c, const Matrices& y,
                                         std::byte* memory) const {
  const TriangularSolver solver(t.dtype, t.rows, c.columns);
  if (t.rows == t.columns) return solver.Solve(t, c, y, memory + solver_, nullptr);
  const StripQr qr(Transposed(t.rows), 1);
  const QrMemory qr_memory = {memory + state_, memory + scratch_};
  const Matrices l = Matrices::Dense(memory + l_, t.dtype, t.rows, t.rows);
  Conjugate(t);
  qr.Factor({.a = t.Transposed(), .r = l}, 0, 1, qr_memory);
  Conjugate(l);
  // L^H is lower triangular, and upper triangular with both of its axes reversed.
  const double condition =
      solver.Solve(l.UpsideDown().Transposed().UpsideDown(), c.UpsideDown(), c.UpsideDown(), memory + solver_, nullptr);
  qr.FormQ({.seed = c, .q = y}, 0, 1, qr_memory);
  return condition;
}

}  // namespace laneops
