// Sums over chosen axes.
#pragma once

#include "aclnnop/aclnn_util.h"

// Casts `self` to `dtype`, which is that of `out`, and sums over `dims`, or over all axes if that is empty.
LANEOPS_OPERATOR(aclnnReduceSum, const aclTensor* self, const aclIntArray* dims, bool keepDims, aclDataType dtype,
                 const aclTensor* out);
