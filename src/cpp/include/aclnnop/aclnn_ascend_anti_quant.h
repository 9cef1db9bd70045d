// Dequantization that adds its offset.
#pragma once

#include "aclnnop/aclnn_util.h"

// y = (x + offset) * scale, along the last axis or the one before. `offset` may be null, and `sqrtMode` applies the
// scale twice. An int32 `x` holds eight int4 codes.
LANEOPS_OPERATOR(aclnnAscendAntiQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* offset,
                 int64_t dstType, bool sqrtMode, const aclTensor* y);
