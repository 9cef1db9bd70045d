// max(x, 0) for each element. NaN stays NaN.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnRelu, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceRelu, const aclTensor* self);
