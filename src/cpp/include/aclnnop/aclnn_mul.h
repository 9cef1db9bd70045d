// Multiplication. The in-place forms write to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// self * other, broadcast and in the promoted dtype. Integers wrap.
LANEOPS_OPERATOR(aclnnMul, const aclTensor* self, const aclTensor* other, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceMul, const aclTensor* selfRef, const aclTensor* other);

// The same with a scalar.
LANEOPS_OPERATOR(aclnnMuls, const aclTensor* self, const aclScalar* other, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceMuls, const aclTensor* selfRef, const aclScalar* other);
