// The products of two batches of matrices, of rank 3. A batch of 1 broadcasts.
#pragma once

#include "aclnnop/aclnn_util.h"

// `cubeMathType`, 0 to 4, is checked as on CANN. The product is always computed at full precision.
LANEOPS_OPERATOR(aclnnBatchMatMul, const aclTensor* self, const aclTensor* mat2, const aclTensor* out,
                 int8_t cubeMathType);
