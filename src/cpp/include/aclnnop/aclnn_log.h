// The natural logarithm of each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnLog, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceLog, const aclTensor* self);
