// Comparison with a scalar. The in-place form writes to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// 1 where self == other and else 0. `out` need not be bool.
LANEOPS_OPERATOR(aclnnEqScalar, const aclTensor* self, const aclScalar* other, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceEqScalar, const aclTensor* selfRef, const aclScalar* other);
