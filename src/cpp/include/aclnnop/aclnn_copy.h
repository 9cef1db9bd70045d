// Copying between views.
#pragma once

#include "aclnnop/aclnn_util.h"

// Broadcasts `src` to the shape of `selfRef`, converts it as aclnnCast does, and writes it there.
LANEOPS_OPERATOR(aclnnInplaceCopy, aclTensor* selfRef, const aclTensor* src);
