// Filling.
#pragma once

#include "aclnnop/aclnn_util.h"

// Sets every element to `value`, converted as aclnnCast does.
LANEOPS_OPERATOR(aclnnInplaceFillScalar, const aclTensor* selfRef, const aclScalar* value);
