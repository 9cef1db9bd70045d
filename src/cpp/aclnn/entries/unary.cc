#include "ops/elementwise/unary.h"

#include "aclnn/phases.h"
#include "aclnnop/aclnn_sqrt.h"

using namespace laneops;

LANEOPS_ENTRY(aclnnSqrt, const aclTensor* self, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kSqrt, {{"self", self}, {"out", out}});
}

LANEOPS_ENTRY(aclnnInplaceSqrt, aclTensor* self) { return InPlacePhase1(LANEOPS_HERE, kSqrt, {{"self", self}}); }
