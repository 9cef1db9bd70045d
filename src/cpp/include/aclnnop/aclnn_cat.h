// Concatenation.
#pragma once

#include "aclnnop/aclnn_util.h"

// Joins tensors that agree in every dimension but `dim`. Those of shape (0) are left out.
LANEOPS_OPERATOR(aclnnCat, const aclTensorList* tensors, int64_t dim, const aclTensor* out);
