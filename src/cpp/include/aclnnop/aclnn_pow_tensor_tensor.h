// Powers. The in-place form writes to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// Broadcast and in the promoted dtype. Integers wrap, and their negative powers are truncated.
LANEOPS_OPERATOR(aclnnPowTensorTensor, const aclTensor* self, const aclTensor* exponent, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplacePowTensorTensor, const aclTensor* selfRef, const aclTensor* exponent);
