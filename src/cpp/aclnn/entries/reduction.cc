#include "aclnn/errors.h"
#include "aclnn/phases.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "aclnnop/aclnn_mean.h"
#include "ops/movement/family.h"
#include "ops/reduction/family.h"

using namespace laneops;

LANEOPS_ENTRY(aclnnGlobalAveragePool, const aclTensor* self, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kGlobalAveragePool, {{"self", self}, {"out", out}});
}

LANEOPS_ENTRY(aclnnMean, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
              aclTensor* out) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  return Phase1(LANEOPS_HERE, kMean, {{"self", self}, {"out", out}}, {AttrOf(dim), keepDim, AttrOf(dtype)});
}

LANEOPS_ENTRY(aclnnMeanV2, const aclTensor* self, const aclIntArray* dim, bool keepDim, bool noopWithEmptyAxes,
              aclTensor* out) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  if (noopWithEmptyAxes && dim->values.size() == 0) return Phase1(LANEOPS_HERE, kCast, {{"self", self}, {"out", out}});
  return Phase1(LANEOPS_HERE, kMean, {{"self", self}, {"out", out}}, {AttrOf(dim), keepDim});
}
