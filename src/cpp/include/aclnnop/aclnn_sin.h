// The sine of each element, in radians.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnSin, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceSin, const aclTensor* self);
