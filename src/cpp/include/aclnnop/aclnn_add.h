// Addition. The in-place forms write to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// self + alpha * other, broadcast and in the promoted dtype. Integers wrap, and need an integer alpha.
LANEOPS_OPERATOR(aclnnAdd, const aclTensor* self, const aclTensor* other, const aclScalar* alpha, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceAdd, const aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha);

// The same with a scalar.
LANEOPS_OPERATOR(aclnnAdds, const aclTensor* self, const aclScalar* other, const aclScalar* alpha,
                 const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceAdds, const aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha);
