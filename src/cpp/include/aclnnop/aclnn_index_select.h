// Selection by index.
#pragma once

#include "aclnnop/aclnn_util.h"

// The slices along `dim` that `index`, of rank 0 or 1, names. A negative index counts from the end. Phase 2 refuses
// one that is out of range, and writes nothing.
LANEOPS_OPERATOR(aclnnIndexSelect, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* out);
