// The error function of each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnErf, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceErf, const aclTensor* self);
