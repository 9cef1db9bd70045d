// Limits on values. NaN propagates. The in-place forms write to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// Either bound may be null, but not both. Where min > max, the result is max.
LANEOPS_OPERATOR(aclnnClamp, const aclTensor* self, const aclScalar* min, const aclScalar* max, const aclTensor* out);

// The same with tensors, which broadcast and promote.
LANEOPS_OPERATOR(aclnnClampTensor, const aclTensor* self, const aclTensor* min, const aclTensor* max,
                 const aclTensor* out);

// A lower bound alone.
LANEOPS_OPERATOR(aclnnClampMin, const aclTensor* self, const aclScalar* min, const aclTensor* out);
LANEOPS_OPERATOR(aclnnClampMinTensor, const aclTensor* self, const aclTensor* min, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceClampMinTensor, const aclTensor* selfRef, const aclTensor* min);

// An upper bound alone.
LANEOPS_OPERATOR(aclnnClampMax, const aclTensor* self, const aclScalar* max, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceClampMax, const aclTensor* selfRef, const aclScalar* max);
LANEOPS_OPERATOR(aclnnClampMaxTensor, const aclTensor* self, const aclTensor* max, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceClampMaxTensor, const aclTensor* selfRef, const aclTensor* max);
