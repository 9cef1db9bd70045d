#include "ops/linalg/spectral/direct_method.h"

#include <cmath>

namespace laneops {

void DirectMethod::Run(const SpectralOperands& operands, double factor, double earlier_factor) const {
  if (std::isnan(factor)) return Workbench::Spoil(operands);
  reduction_.Run(solver_.diagonal, solver_.below);
  solver_.Run();

  const auto n = static_cast<size_t>(bench_.problem.columns);
  const Rows values = {reinterpret_cast<std::byte*>(solver_.diagonal), 0};
  for (size_t i = 0; i < n; ++i) {
    bench_.Set(values.data, i, solver_.pairs[bench_.problem.symmetric ? i : n - 1 - i].value / factor / earlier_factor);
  }
  bench_.Copy(bench_.AsMatrix(values, 1, n), operands.values());
  back_.Run(solver_, DivideAndConquer::kRight, reduction_.right(), operands.right());
  back_.Run(solver_, DivideAndConquer::kLeft, reduction_.left(), operands.left());
}

}  // namespace laneops
