#include "ops/linalg/triangular_solver.h"

#include <cmath>

namespace laneops {
namespace {

// The inverse's row norms are estimated from its product with this many real columns of noise (Kenney and Laub). The
// estimate of a squared norm is 64 times too low about once in 10^6 matrices, and 1000 times once in 10^11.
constexpr int64_t kProbes = 8;

}  // namespace

TriangularSolver::TriangularSolver(DType dtype, int64_t size, int64_t right_hand_sides)
    : strips_(dtype, size), dtype_(dtype), size_(size), x_strips_(strips_.CountFor(right_hand_sides)) {}

int64_t TriangularSolver::memory_bytes() const { return (Checked(x_strips_ + 2) * strips_.bytes()).value(); }

double TriangularSolver::Solve(const Matrices& r, const Matrices& c, const Matrices& x, std::byte* memory,
                               std::byte* scratch) const {
  const StripKernels& kernels = strips_.kernels();
  std::byte* const r_strip = strips_.At(memory, x_strips_);
  std::byte* const probes = strips_.At(memory, x_strips_ + 1);
  for (int64_t strip = 0; strip < x_strips_; ++strip) strips_.Load(c, strip, strips_.At(memory, strip), scratch);
  FillProbes(probes);

  double column_norm = 0;
  for (int64_t at = strips_.CountFor(size_) - 1; at >= 0; --at) {
    const Panel panel = strips_.PanelOf(r_strip, at, size_);
    const auto rows = static_cast<int64_t>(panel.first + panel.count);
    strips_.Load(r.RowBlocks(0, rows), at, r_strip, scratch);
    const double norm = kernels.largest_column_norm(r_strip, rows);
    if (norm > column_norm || std::isnan(norm)) column_norm = norm;
    for (int64_t strip = 0; strip < x_strips_; ++strip) {
      kernels.substitute(panel, strips_.At(memory, strip), strips_.ColumnsIn(strip, c.columns));
    }
    kernels.substitute(panel, probes, IsComplex(dtype_) ? kProbes / 2 : kProbes);
  }

  for (int64_t strip = 0; strip < x_strips_; ++strip) strips_.Store(strips_.At(memory, strip), x, strip, scratch);
  return column_norm * kernels.largest_row_norm(probes, size_);
}

// Uniform noise, scaled so that a row's expected squared norm is 1.
void TriangularSolver::FillProbes(std::byte* strip) const {
  strips_.Load(strips_.Rows(strip, 0, 0, 1), 0, strip, nullptr);
  const DType real = RealOf(dtype_);
  const Matrices probes = {
      strip, real, size_, kProbes, strips_.kernels().row_bytes, static_cast<int64_t>(SizeOf(real))};
  const double scale = std::sqrt(3.0 / kProbes) * 0x1p-31;
  uint64_t state = 1;
  for (int64_t row = 0; row < size_; ++row) {
    for (int64_t column = 0; column < kProbes; ++column) {
      state = state * 6364136223846793005U + 1442695040888963407U;  // Knuth's linear congruential generator
      probes.SetReal(row, column, static_cast<int32_t>(state >> 32) * scale);
    }
  }
}

}  // namespace laneops
