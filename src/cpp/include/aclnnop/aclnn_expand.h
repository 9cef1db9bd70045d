// Broadcasting to a larger shape.
#pragma once

#include "aclnnop/aclnn_util.h"

// Repeats the dimensions of length 1 until `self` has the shape `size`. An entry of -1 keeps its dimension.
LANEOPS_OPERATOR(aclnnExpand, const aclTensor* self, const aclIntArray* size, aclTensor* out);
