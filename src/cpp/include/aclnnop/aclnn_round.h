// Rounds each element to the nearest integer, and ties to the even one.
#pragma once

#include "aclnnop/aclnn_util.h"

LANEOPS_OPERATOR(aclnnRound, const aclTensor* self, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceRound, const aclTensor* self);

// Rounds to a multiple of 10^-decimals. As in PyTorch, it scales, rounds and scales back.
LANEOPS_OPERATOR(aclnnRoundDecimals, const aclTensor* self, int64_t decimals, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceRoundDecimals, const aclTensor* self, int64_t decimals);
