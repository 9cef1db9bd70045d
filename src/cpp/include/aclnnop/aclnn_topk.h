// The k largest or smallest elements along one axis.
#pragma once

#include "aclnnop/aclnn_util.h"

// Best first, whatever `sorted` says. Equals come in the order of their indices, and NaN counts as the largest.
LANEOPS_OPERATOR(aclnnTopk, const aclTensor* self, int64_t k, int64_t dim, bool largest, bool sorted,
                 const aclTensor* valuesOut, const aclTensor* indicesOut);
