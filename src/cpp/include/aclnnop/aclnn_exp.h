// e^x for each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnExp, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceExp, const aclTensor* self);
