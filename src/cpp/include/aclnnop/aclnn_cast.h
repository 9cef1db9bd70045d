// Conversion between dtypes.
#pragma once

#include "aclnnop/aclnn_util.h"

// Converts each element to `dtype` with one rounding. Floats truncate and saturate to integers.
LANEOPS_OPERATOR(aclnnCast, const aclTensor* self, aclDataType dtype, aclTensor* out);
