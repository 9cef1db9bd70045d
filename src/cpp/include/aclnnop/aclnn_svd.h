// Singular value decomposition.
#pragma once

#include "aclnnop/aclnn_util.h"

// input = u diag(sigma) v^T for each real matrix, with `sigma` descending. With `fullMatrices`, `u` and `v` are square.
// Without `computeUV` they may have any shape, and are left alone.
LANEOPS_OPERATOR(aclnnSvd, const aclTensor* input, bool fullMatrices, bool computeUV, const aclTensor* sigma,
                 const aclTensor* u, const aclTensor* v);
