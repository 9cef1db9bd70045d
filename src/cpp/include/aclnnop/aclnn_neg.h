// The negation of each element. Integers wrap.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnNeg, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceNeg, const aclTensor* self);
