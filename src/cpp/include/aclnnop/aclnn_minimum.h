// Elementwise minimum.
#pragma once

#include "aclnnop/aclnn_util.h"

// The lesser of each pair, broadcast and in the promoted dtype. NaN wins.
LANEOPS_OPERATOR(aclnnMinimum, const aclTensor* self, const aclTensor* other, const aclTensor* out);
