// Eigh or svd of a group of small matrices, one in each SIMD lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/spectral/workbench.h"

namespace laneops {

class JacobiMethod {
 public:
  // Whether it is the quickest for a run of `count` matrices.
  static bool Suits(const SpectralProblem& problem, int64_t count);

  explicit JacobiMethod(Workbench& bench);

  int64_t group_size() const { return group_size_; }
  void Run(const SpectralOperands& operands, int64_t count) const;

 private:
  const Workbench& bench_;
  int64_t group_size_;
  std::byte* lanes_;
  Rows staging_;  // a row for each operand, if any has another dtype
};

}  // namespace laneops
