// Rounds each element down.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnFloor, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceFloor, const aclTensor* self);
