// Softmax along one axis.
#pragma once

#include "aclnnop/aclnn_util.h"

// `out` may be `self`.
LANEOPS_OPERATOR(aclnnSoftmax, const aclTensor* self, int64_t dim, const aclTensor* out);
