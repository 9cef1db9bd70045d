// Quantization that multiplies by its scale, along any axis.
#pragma once

#include "aclnnop/aclnn_util.h"

// aclnnAscendQuant, with `scale` and `offset` along `axis`.
LANEOPS_OPERATOR(aclnnAscendQuantV3, const aclTensor* x, const aclTensor* scale, const aclTensor* offset, bool sqrtMode,
                 const char* roundMode, int32_t dstType, int32_t axis, const aclTensor* y);
