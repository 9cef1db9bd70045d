// The largest elements along chosen axes.
#pragma once

#include "aclnnop/aclnn_util.h"

// An empty `dim` means all axes. A NaN wins.
LANEOPS_OPERATOR(aclnnAmax, const aclTensor* self, const aclIntArray* dim, bool keepDim, const aclTensor* out);
