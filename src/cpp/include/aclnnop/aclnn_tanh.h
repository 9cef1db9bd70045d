// The hyperbolic tangent of each element.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnTanh, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceTanh, const aclTensor* self);
