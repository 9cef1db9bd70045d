// Rounds each element up.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnCeil, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceCeil, const aclTensor* self);
