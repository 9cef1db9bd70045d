// The kernels of solve, cholesky and lstsq. They work on the strips and lanes of linalg_kernels.h, and on padded rows.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "loops/matrices.h"
#include "ops/linalg/kernels/linalg_kernels.h"

namespace laneops {

// A padded row starts on a multiple of this many bytes, and is followed by zeros up to the next.
inline constexpr int64_t kRowBlockBytes = 64;

// What is known of the matrix of a square system. Nothing below a triangle's diagonal is read.
enum class MatrixForm : uint8_t { kGeneral, kUpper, kUnitUpper };

// How a least-squares problem's rank is told from the diagonal of pivoted QR.
struct RankRule {
  // No diagonal entry is below the reciprocal of the largest row norm of any R^-1. So the rank is surely full if the
  // sum of those squared norms, each times the squared length that its column is measured by, is below this. The margin
  // allows for rounding, and for norms that are estimates.
  double ConditionLimit() const { return 1 / (64 * tolerance * tolerance); }

  double tolerance = 0;         // the share of the first entry that another must exceed
  bool scales_columns = false;  // to length 1, before all that
};

// [A | B], for pivoted QR and least squares. The rows of each are padded to a multiple of kBlockBytes.
struct PivotedSystem {
  static constexpr int64_t kBlockBytes = 2 * kRowBlockBytes;

  Matrices a;
  Matrices b;       // with the pitch of `a`
  int32_t* swaps;   // twice min(rows, columns): the column that each step exchanged with its own
  std::byte* taus;  // min(rows, columns)
  std::byte* row;   // as long as those of `a`; only least squares needs it
};

// One group of problems in lanes. An operand that takes no part has no rows.
struct LaneTask {
  static constexpr int kMaxOperands = 6;

  LaneMatrix operands[kMaxOperands];  // the inputs, which a kernel may overwrite, and then the outputs
  std::byte* scratch;
  MatrixForm form;
  RankRule rule;
};

using LaneSolver = void (*)(const LaneTask& task);

// The elements of scratch that least squares in lanes needs, where k is the shorter side.
constexpr int64_t LaneLeastSquaresScratch(int64_t k, int64_t n, int64_t p) {
  return 4 * k + n * (2 + (k + 1) + (p + 1) + (k == n ? n + 1 : 0));
}

struct SolverKernels {
  static const SolverKernels& Get();

  struct ForDType {
    // LU with partial pivoting. `transposed` is a copy of the panel from its diagonal down, in padded rows, and becomes
    // L; the panel's `triangle` gets U. Row j was exchanged with row `pivots[j]`, both counted from the panel's first.
    void (*factor_lu)(const Panel& panel, const Matrices& transposed, int32_t* pivots);
    // One step of forward or back substitution: solves for the panel's rows of `x`, and takes them out of the others.
    void (*forward)(const Panel& lu, const int32_t* pivots, std::byte* x, size_t columns);
    // The diagonal block is read from `triangle`.
    void (*backward)(const Panel& upper, std::byte* x, size_t columns);
    // Finds the panel's rows of `target`, a strip of the upper Cholesky factor, which may be the panel's own.
    void (*cholesky)(const Panel& panel, std::byte* target, size_t columns);

    // For the sake of the download, WebAssembly has no LaneSolver for complex numbers.
    LaneSolver solve_lanes;     // a, b (the identity if absent), x
    LaneSolver cholesky_lanes;  // a, l

    // The rest are null for float32.
    LaneSolver least_squares_lanes;  // a, b, x, rank, rss, and the covariances one below another
    // The sum of each column's squared magnitudes. The rows are contiguous; kRowBlockBytes after each are readable.
    void (*column_squares)(const Matrices& a, double* sums);
    // Replaces A with the R of pivoted QR, and B with Q^H B.
    void (*factor_pivoted)(const PivotedSystem& system, bool positive);
    // Prepares for `solve_shortest`, and returns the rank; -1 if A is not finite.
    int64_t (*decompose)(const PivotedSystem& system, RankRule rule);
    // Writes the shortest solution for one column of B to `row`.
    void (*solve_shortest)(const PivotedSystem& system, int64_t rank, int64_t column);
  };

  const ForDType& operator[](DType dtype) const { return by_dtype[KernelIndex(dtype)]; }

  ForDType by_dtype[4];
};

}  // namespace laneops
