// Variances over chosen axes. A null or empty `dim` means all.
#pragma once

#include "aclnnop/aclnn_util.h"

// Divides by n, or by n - 1 if `unbiased`.
LANEOPS_OPERATOR(aclnnVar, const aclTensor* self, const aclIntArray* dim, bool unbiased, bool keepdim,
                 const aclTensor* out);

// Divides by n - `correction`. If that is not positive, gives infinity, or NaN for fewer than two elements.
LANEOPS_OPERATOR(aclnnVarCorrection, const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
                 const aclTensor* out);
