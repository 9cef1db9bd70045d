// Elementwise maximum.
#pragma once

#include "aclnnop/aclnn_util.h"

// The greater of each pair, broadcast and in the promoted dtype. NaN wins.
LANEOPS_OPERATOR(aclnnMaximum, const aclTensor* self, const aclTensor* other, const aclTensor* out);
