#include "aclnn/phases.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_expand.h"
#include "ops/movement/family.h"

using namespace laneops;

LANEOPS_ENTRY(aclnnCast, const aclTensor* self, aclDataType dtype, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kCast, {{"self", self}, {"out", out}}, {AttrOf(dtype)});
}

LANEOPS_ENTRY(aclnnInplaceCopy, aclTensor* selfRef, const aclTensor* src) {
  return Phase1(LANEOPS_HERE, kCopy, {{"src", src}, {"selfRef", selfRef}});
}

LANEOPS_ENTRY(aclnnExpand, const aclTensor* self, const aclIntArray* size, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kExpand, {{"self", self}, {"out", out}}, {AttrOf(size)});
}
