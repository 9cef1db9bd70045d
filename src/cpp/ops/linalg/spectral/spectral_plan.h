// Chooses and runs the algorithms of eigh and svd.
#pragma once

#include "core/view.h"
#include "runtime/check.h"
#include "runtime/plan.h"

namespace laneops {

// An output, and its slot among the operands. One that is not wanted has no view.
struct SpectralOutput {
  const View* view = nullptr;
  int slot = 0;
  bool in_columns = true;  // how it holds its vectors
};

// `a` is in slot 0. A symmetric one has no `left`.
Planned FinishSpectral(Check& check, const View& a, bool symmetric, SpectralOutput values, SpectralOutput left,
                       SpectralOutput right);

}  // namespace laneops
