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

  size_t group_size() const { return group_size_; }
  void Run(const SpectralOperands& operands, size_t count) const;

 private:
  const Workbench& bench_;
  size_t group_size_;
  Rows blocks_;  // the lanes, and then a copy of each operand if any has another dtype
};

}  // namespace laneops
