// GELU: aclnnGelu's tanh form if `approximate` is 1, and otherwise x (1 + erf(x / sqrt(2))) / 2.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnGeluV2, const aclTensor* x, int64_t approximate, const aclTensor* y);
