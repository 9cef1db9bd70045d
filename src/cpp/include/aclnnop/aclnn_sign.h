// -1, 0 or 1 for each element, and NaN for NaN. A complex z gives z / |z|.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnSign, const aclTensor* self, const aclTensor* out);
