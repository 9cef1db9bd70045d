// Quantization with a scale and an offset found for each row.
#pragma once

#include "aclnnop/aclnn_util.h"

// aclnnDynamicQuant, but that an `offsetOut` spreads each row's range over all codes: y = round(t / scale + offset).
// With a `groupIndex`, row e of `smooth` serves the rows of `x` before groupIndex[e]. The dtype of `yOut` decides,
// whatever `dstType` is.
LANEOPS_OPERATOR(aclnnDynamicQuantV2, const aclTensor* x, const aclTensor* smooth, const aclTensor* groupIndex,
                 int64_t dstType, const aclTensor* yOut, const aclTensor* scaleOut, const aclTensor* offsetOut);
