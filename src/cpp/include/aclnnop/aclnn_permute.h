// Transposition.
#pragma once

#include "aclnnop/aclnn_util.h"

// Copies `self` so that axis i of `out` is its axis dims[i].
LANEOPS_OPERATOR(aclnnPermute, const aclTensor* self, const aclIntArray* dims, const aclTensor* out);
