// The cosine of each element, in radians.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnCos, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceCos, const aclTensor* self);
