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
  const int64_t height = std::max(problem.columns, problem.left_vectors);
  const int64_t elements = height * (problem.rows + problem.columns + 1);
  const int64_t fitting = tuning::kJacobiGroupBytes / (elements * bench.kernels.lanes * bench.size);
  group_size_ = std::clamp<int64_t>(fitting, 1, JacobiGroup::kMaxVectors) * bench.kernels.lanes;
  lanes_ = bench.TakeRows(1, elements * group_size_).data;
  staging_ = bench.TakeRows(problem.converts ? 4 : 0, height * problem.rows * group_size_);
}

void JacobiMethod::Run(const SpectralOperands& operands, int64_t count) const {
  const SpectralProblem& problem = bench_.problem;
  const auto decompose = [&](const SpectralOperands& group) {
    bench_.kernels.jacobi({problem, group, static_cast<size_t>(count), static_cast<size_t>(group_size_), lanes_});
  };
  if (!problem.converts) return decompose(operands);
  const auto stage = [&](size_t row, const Matrices& like) {
    return Matrices::Dense(staging_[row], problem.dtype, like.rows, like.columns);
  };
  const SpectralOperands staged = {stage(0, operands.a), stage(1, operands.values), stage(2, operands.left),
                                   stage(3, operands.right)};
  bench_.Copy(operands.a, staged.a, 0, count);
  decompose(staged);
  bench_.Copy(staged.values, operands.values, 0, count);
  bench_.Copy(staged.left, operands.left, 0, count);
  bench_.Copy(staged.right, operands.right, 0, count);
}

}  // namespace laneops
