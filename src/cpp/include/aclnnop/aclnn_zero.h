// Clearing.
#pragma once

#include "aclnnop/aclnn_util.h"

// Sets every element to 0.
LANEOPS_OPERATOR(aclnnInplaceZero, const aclTensor* selfRef);
