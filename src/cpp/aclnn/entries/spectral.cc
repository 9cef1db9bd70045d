#include "aclnn/phases.h"
#include "aclnnop/aclnn_svd.h"
#include "laneops/laneops.h"
#include "ops/linalg/family.h"

using namespace laneops;

LANEOPS_ENTRY(aclnnSvd, const aclTensor* input, bool fullMatrices, bool computeUV, const aclTensor* sigma,
              const aclTensor* u, const aclTensor* v) {
  const SvdMode mode = computeUV ? (fullMatrices ? SvdMode::kComplete : SvdMode::kReduced) : SvdMode::kValues;
  return Phase1(LANEOPS_HERE, kCannSvd, {{"input", input}, {"sigma", sigma}, {"u", u}, {"v", v}},
                {static_cast<int64_t>(mode)});
}

LANEOPS_ENTRY(laneopsSvd, const aclTensor* a, int64_t mode, aclTensor* u, aclTensor* s, aclTensor* vh) {
  return Phase1(LANEOPS_HERE, kSvd, {{"a", a}, {"u", u}, {"s", s}, {"vh", vh}}, {mode});
}

LANEOPS_ENTRY(laneopsEigh, const aclTensor* a, aclTensor* values, aclTensor* vectors) {
  return Phase1(LANEOPS_HERE, kEigh, {{"a", a}, {"values", values}, {"vectors", vectors}},
                {static_cast<int64_t>(vectors != nullptr ? EighMode::kVectors : EighMode::kValues)});
}
