// Comparison of two tensors. The in-place form writes to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// 1 where self >= other and else 0, broadcast. `out` need not be bool.
LANEOPS_OPERATOR(aclnnGeTensor, const aclTensor* self, const aclTensor* other, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceGeTensor, const aclTensor* selfRef, const aclTensor* other);
