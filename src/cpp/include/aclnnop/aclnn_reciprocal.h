// 1 / x for each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnReciprocal, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceReciprocal, const aclTensor* self);
