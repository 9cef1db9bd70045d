// Quantization that multiplies by its scale.
#pragma once

#include "aclnnop/aclnn_util.h"

// y = saturate(round(x * scale + offset)), along the last axis. `offset` may be null, and `sqrtMode` applies the scale
// twice. `roundMode` is "round" or, for integers, "floor", "ceil" or "trunc". An int32 `y` holds eight int4 codes.
LANEOPS_OPERATOR(aclnnAscendQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* offset, bool sqrtMode,
                 const char* roundMode, int32_t dstType, const aclTensor* y);
