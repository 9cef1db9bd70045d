#pragma once

#include "core/view.h"
#include "ops/linalg/kernels/solver_kernels.h"
#include "runtime/plan.h"

namespace laneops {

// The last three may be null, but `covariance` needs `rss`.
struct LstsqViews {
  const View& a;
  const View& b;
  const View& x;
  const View* rank;
  const View* rss;
  const View* covariance;
};

PlanPtr MakeLstsqPlan(const LstsqViews& views, RankRule rule, int threads);

}  // namespace laneops
