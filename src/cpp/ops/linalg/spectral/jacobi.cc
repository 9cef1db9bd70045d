#include "ops/linalg/spectral/jacobi.h"

#include <algorithm>

#include "ops/linalg/tuning.h"

namespace laneops {

bool JacobiMethod::Suits(const SpectralProblem& problem, int64_t count) {
  const int64_t m = problem.rows;
  const int64_t n = problem.columns;
  if (n == 0 || problem.left_vectors > std::max(n, tuning::kJacobiCompletedRows)) return false;
  if (count < tuning::kJacobiRun) return n <= count + tuning::kJacobiSpareColumns && m <= tuning::kJacobiRowsAlone;
  const int64_t side = tuning::kJacobiSide + static_cast<int64_t>(SpectralKernels::Get()[problem.dtype].lanes);
  return n <= side && m <= tuning::kJacobiRows && m * n * n <= 2 * side * side * side;
}

JacobiMethod::JacobiMethod(Workbench& bench) : bench_(bench) {
  const SpectralProblem& problem = bench.problem;
  const auto height = static_cast<size_t>(std::max(problem.columns, problem.left_vectors));
  const size_t elements = height * static_cast<size_t>(problem.rows + problem.columns + 1);
  const size_t fitting = tuning::kJacobiGroupBytes / (elements * bench.kernels.lanes * bench.size);
  group_size_ = std::clamp<size_t>(fitting, 1, JacobiGroup::kMaxVectors) * bench.kernels.lanes;
  blocks_ = bench.TakeRows(problem.converts ? 1 + SpectralOperands::kCount : 1, elements * group_size_);
}

void JacobiMethod::Run(const SpectralOperands& operands, size_t count) const {
  const SpectralProblem& problem = bench_.problem;
  if (!problem.converts) return bench_.kernels.jacobi({problem, operands, count, group_size_, blocks_.data});
  SpectralOperands staged;
  for (size_t i = 0; i < SpectralOperands::kCount; ++i) {
    staged.all[i] = Matrices::Dense(blocks_[1 + i], problem.dtype, operands.all[i].rows, operands.all[i].columns);
  }
  bench_.Copy(operands.a(), staged.a(), 0, count);
  bench_.kernels.jacobi({problem, staged, count, group_size_, blocks_.data});
  for (size_t i = SpectralOperands::kValues; i < SpectralOperands::kCount; ++i) {
    bench_.Copy(staged.all[i], operands.all[i], 0, count);
  }
}

}  // namespace laneops
