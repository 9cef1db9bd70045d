// The product of a matrix and a vector.
#pragma once

#include "aclnnop/aclnn_util.h"

// `cubeMathType`, 0 to 4, is checked as on CANN. The product is always computed at full precision.
LANEOPS_OPERATOR(aclnnMv, const aclTensor* self, const aclTensor* vec, const aclTensor* out, int8_t cubeMathType);
