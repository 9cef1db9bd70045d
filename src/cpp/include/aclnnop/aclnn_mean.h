// Means over chosen axes.
#pragma once

#include "aclnnop/aclnn_util.h"

// The mean over the axes in `dim`, or over all axes if `dim` is empty.
LANEOPS_OPERATOR(aclnnMean, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
                 aclTensor* out);

// The same, in the dtype of `out`. With `noopWithEmptyAxes`, an empty `dim` reduces nothing.
LANEOPS_OPERATOR(aclnnMeanV2, const aclTensor* self, const aclIntArray* dim, bool keepDim, bool noopWithEmptyAxes,
                 aclTensor* out);
