// Filling with ones.
#pragma once

#include "aclnnop/aclnn_util.h"

// Sets every element to 1.
LANEOPS_OPERATOR(aclnnInplaceOne, const aclTensor* selfRef);
