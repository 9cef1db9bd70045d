// Where the smallest elements are.
#pragma once

#include "aclnnop/aclnn_util.h"

// `out` is int32 or int64. The first of equals wins, and so does the first NaN.
LANEOPS_OPERATOR(aclnnArgMin, const aclTensor* self, int64_t dim, bool keepdim, const aclTensor* out);
