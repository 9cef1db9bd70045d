// The absolute value of each element. That of a complex number is real.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnAbs, const aclTensor* self, const aclTensor* out);
