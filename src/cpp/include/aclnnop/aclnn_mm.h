// The product of two matrices.
#pragma once

#include "aclnnop/aclnn_util.h"

// `cubeMathType`, 0 to 4, is checked as on CANN. The product is always computed at full precision.
LANEOPS_OPERATOR(aclnnMm, const aclTensor* self, const aclTensor* mat2, const aclTensor* out, int8_t cubeMathType);
