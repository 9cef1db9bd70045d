// Powers with a scalar, otherwise as aclnnPowTensorTensor. The in-place form writes to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// Each element to one power.
LANEOPS_OPERATOR(aclnnPowTensorScalar, const aclTensor* self, const aclScalar* exponent, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplacePowTensorScalar, const aclTensor* selfRef, const aclScalar* exponent);

// One number to each power.
LANEOPS_OPERATOR(aclnnPowScalarTensor, const aclScalar* self, const aclTensor* exponent, const aclTensor* out);
