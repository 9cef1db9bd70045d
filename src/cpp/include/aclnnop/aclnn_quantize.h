// Quantization to integers and 8-bit floats.
#pragma once

#include "aclnnop/aclnn_util.h"

// out = saturate(round(x / scales + zeroPoints)). `zeroPoints` may be null. One scale serves the whole tensor; several
// run along `axis`.
LANEOPS_OPERATOR(aclnnQuantize, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
                 aclDataType dtype, int32_t axis, aclTensor* out);
