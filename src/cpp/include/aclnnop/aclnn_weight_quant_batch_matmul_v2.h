// The product of floats and quantized weights.
#pragma once

#include "aclnnop/aclnn_util.h"

// y = x ((weight + antiquantOffset) * antiquantScale) + bias, for a weight of shape (k, n), which is fastest as a view
// of one stored (n, k). The scales are per column or, with a group size, per column and group of rows. With a
// `quantScale`, y is then multiplied by it, offset and rounded to int8. `antiquantOffset` to `bias` may be null.
LANEOPS_OPERATOR(aclnnWeightQuantBatchMatmulV2, const aclTensor* x, const aclTensor* weight,
                 const aclTensor* antiquantScale, const aclTensor* antiquantOffset, const aclTensor* quantScale,
                 const aclTensor* quantOffset, const aclTensor* bias, int antiquantGroupSize, const aclTensor* y);
