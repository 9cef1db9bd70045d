// 1 / sqrt(x) for each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnRsqrt, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceRsqrt, const aclTensor* self);
