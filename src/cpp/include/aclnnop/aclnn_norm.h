// Vector norms over chosen axes.
#pragma once

#include "aclnnop/aclnn_util.h"

// (sum of |x|^p)^(1/p) over `dim`, or over all axes if that is empty. `p` may be infinite; 0 counts the non-zeros.
LANEOPS_OPERATOR(aclnnNorm, const aclTensor* self, const aclScalar* p, const aclIntArray* dim, bool keepdim,
                 const aclTensor* out);
