#pragma once

#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// `q` is null in mode r, and `permutation` without pivoting. The shapes of `q` and `r` tell the other modes apart.
PlanPtr MakeQrPlan(const View& a, const View* q, const View& r, const View* permutation, bool positive, int threads);

}  // namespace laneops
