// The plan under layerNorm and rmsNorm.
#pragma once

#include "ops/reduction/reduced_axes.h"
#include "runtime/check.h"

namespace laneops {

// out = (x - mean) * rstd * weight + bias, where rstd = 1 / sqrt(the mean of (x - mean)^2 + epsilon). The operands are
// the call's own, with the input first. All but `out` may be null or not present.
struct Standardization {
  bool centers;  // if not, the mean counts as 0
  double epsilon;
  const Operand* weight;
  const Operand* bias;
  const Operand* out;
  const Operand* mean = nullptr;
  const Operand* rstd = nullptr;
};

// Ends phase 1. `mean` and `rstd` have the leading axes of the input first.
Planned FinishStandardization(Check& check, const ReducedAxes& axes, const Standardization& what);

}  // namespace laneops
