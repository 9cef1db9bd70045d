// The product of two quantized tensors.
#pragma once

#include "aclnnop/aclnn_util.h"

// out = (x1 x2 + bias) * scale + offset, or x1 x2 * scale + bias if the bias is a float. An int32 `out` is not scaled.
// Only an int8 one has an offset: `offset`, or if that is null the one packed into `scale`. `bias` may be null.
LANEOPS_OPERATOR(aclnnQuantMatmulV3, const aclTensor* x1, const aclTensor* x2, const aclTensor* scale,
                 const aclTensor* offset, const aclTensor* bias, bool transposeX1, bool transposeX2,
                 const aclTensor* out);
