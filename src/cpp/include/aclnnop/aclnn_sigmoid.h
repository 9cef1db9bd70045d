// 1 / (1 + e^-x) for each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnSigmoid, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceSigmoid, const aclTensor* self);
