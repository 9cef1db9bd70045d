// Choice by a mask.
#pragma once

#include "aclnnop/aclnn_util.h"

// `self` where `condition` is true and else `other`. All three broadcast.
LANEOPS_OPERATOR(aclnnSWhere, const aclTensor* condition, const aclTensor* self, const aclTensor* other,
                 const aclTensor* out);
