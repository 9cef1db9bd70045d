#include "ops/linalg/lstsq/probed_triangle.h"

#include <algorithm>
#include <cmath>

#include "ops/linalg/qr/factorization.h"

namespace laneops {
namespace {

// The inverse's row norms are estimated from its product with this many columns of noise (Kenney and Laub). The
// estimate of a squared norm is 64 times too low about once in 10^5 matrices, and 1000 times once in 10^9.
constexpr int64_t kProbes = 7;

}  // namespace

ProbedTriangle::ProbedTriangle(DType dtype, int64_t side, int64_t columns, bool inverts, int threads)
    : dtype_(dtype),
      side_(side),
      columns_(columns),
      probes_(inverts ? side : std::min(side, kProbes)),
      solver_(dtype, side, columns + probes_, MatrixForm::kUpper, 0, threads) {
  WorkspaceLayout state;
  ReserveMatrix(state, dtype, side, side);
  c_ = ReserveMatrix(state, dtype, side, columns + probes_);
  x_ = ReserveMatrix(state, dtype, side, columns + probes_);
  lengths_ = ReserveMatrix(state, kFloat64, 1, side);
  state_bytes_ = state.size();
}

ProbedTriangle::Condition ProbedTriangle::Solve(std::byte* state, std::byte* scratch) const {
  const Matrices c = WithProbes(state + c_);
  const Matrices x = WithProbes(state + x_);
  const auto probes_of = [&](const Matrices& sides, int64_t row) {
    return reinterpret_cast<double*>(sides.At(row, columns_));
  };
  const int64_t parts = IsComplex(dtype_) ? 2 : 1;
  const int64_t reals = probes_ * parts;
  // Uniform noise, scaled so that a row's expected squared norm is 1.
  const double scale = std::sqrt(3 / static_cast<double>(reals)) * 0x1p-31;
  uint64_t noise = 1;
  for (int64_t row = 0; row < side_; ++row) {
    double* const probes = probes_of(c, row);
    for (int64_t i = 0; i < reals; ++i) {
      noise = noise * 6364136223846793005U + 1442695040888963407U;  // Knuth's linear congruential generator
      probes[i] = probes_ < side_ ? static_cast<int32_t>(noise >> 32) * scale : (i == row * parts ? 1 : 0);
    }
  }
  solver_.Solve(R(state), c, x, scratch);

  auto* const lengths = reinterpret_cast<double*>(state + lengths_);
  SolverKernels::Get()[dtype_].column_squares(R(state), lengths);
  double scaled = 0;
  double all_columns = 0;
  double all_rows = 0;
  for (int64_t row = 0; row < side_; ++row) {
    const double* const probes = probes_of(x, row);
    double squares = 0;
    for (int64_t i = 0; i < reals; ++i) squares += probes[i] * probes[i];
    scaled += squares * lengths[row];
    all_columns += lengths[row];
    all_rows += squares;
  }
  return {.plain = all_columns * all_rows, .scaled = scaled};
}

}  // namespace laneops
