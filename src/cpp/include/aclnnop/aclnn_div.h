// Division. The in-place forms write to `selfRef`.
#pragma once

#include "aclnnop/aclnn_util.h"

// self / other, broadcast and in the promoted dtype. Integers divide in float32.
LANEOPS_OPERATOR(aclnnDiv, const aclTensor* self, const aclTensor* other, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceDiv, const aclTensor* selfRef, const aclTensor* other);

// The same with a scalar.
LANEOPS_OPERATOR(aclnnDivs, const aclTensor* self, const aclScalar* other, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceDivs, const aclTensor* selfRef, const aclScalar* other);

// Mode 0 is aclnnDiv. Mode 1 rounds towards zero and 2 down; integers then stay integers, and give 0 if divided by 0.
LANEOPS_OPERATOR(aclnnDivMod, const aclTensor* self, const aclTensor* other, int mode, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceDivMod, const aclTensor* selfRef, const aclTensor* other, int mode);

// The same with a scalar.
LANEOPS_OPERATOR(aclnnDivMods, const aclTensor* self, const aclScalar* other, int mode, const aclTensor* out);
LANEOPS_OPERATOR(aclnnInplaceDivMods, const aclTensor* selfRef, const aclScalar* other, int mode);
