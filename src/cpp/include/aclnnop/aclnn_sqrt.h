// Square roots.
#pragma once

#include "aclnnop/aclnn_util.h"

// The square root of each element; for complex numbers, the principal root.
LANEOPS_OPERATOR(aclnnSqrt, const aclTensor* self, const aclTensor* out);

// The same, written over `self`.
LANEOPS_OPERATOR(aclnnInplaceSqrt, const aclTensor* self);
