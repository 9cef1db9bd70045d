// Quantization with a scale found for each row.
#pragma once

#include "aclnnop/aclnn_util.h"

// With t = x * smooth: scaleOut = max|t| / the largest code, and yOut = round(t / scaleOut). `smooth` may be null.
LANEOPS_OPERATOR(aclnnDynamicQuant, const aclTensor* x, const aclTensor* smooth, const aclTensor* yOut,
                 const aclTensor* scaleOut);
