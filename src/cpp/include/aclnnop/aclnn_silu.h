// x sigmoid(x) for each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnSilu, const aclTensor* self, const aclTensor* out);
