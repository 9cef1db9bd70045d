// Eigh or svd of one matrix: a reduction, divide and conquer, and the way back.
#pragma once

#include "ops/linalg/spectral/back_transform.h"
#include "ops/linalg/spectral/divide_and_conquer.h"
#include "ops/linalg/spectral/reduction.h"
#include "ops/linalg/spectral/workbench.h"

namespace laneops {

class DirectMethod {
 public:
  explicit DirectMethod(Workbench& bench) : bench_(bench), reduction_(bench), solver_(bench), back_(bench) {}

  // As Workbench::Load.
  double Load(const Matrices& a) const { return bench_.Load(a, reduction_.matrix()); }
  // Decomposes what was loaded. The values are divided by `factor`, and then by `earlier_factor`.
  void Run(const SpectralOperands& operands, double factor, double earlier_factor = 1) const;

 private:
  const Workbench& bench_;
  const Reduction reduction_;
  const DivideAndConquer solver_;
  const BackTransform back_;
};

}  // namespace laneops
