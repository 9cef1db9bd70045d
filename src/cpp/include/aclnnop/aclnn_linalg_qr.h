// QR factorization.
#pragma once

#include "aclnnop/aclnn_util.h"

// Factors each matrix of `self`. `mode` is 0 (reduced), 1 (complete) or 2 (R alone, with a `Q` of shape (0)).
LANEOPS_OPERATOR(aclnnLinalgQr, const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R);
