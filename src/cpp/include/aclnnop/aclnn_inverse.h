// The inverse of a matrix.
#pragma once

#include "aclnnop/aclnn_util.h"

// Inverts each matrix of `self`, by LU with partial pivoting. One that is singular or not finite gives NaN throughout.
LANEOPS_OPERATOR(aclnnInverse, const aclTensor* self, const aclTensor* out);
