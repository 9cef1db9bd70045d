// Global average pooling.
#pragma once

#include "aclnnop/aclnn_util.h"

// The mean over every axis from 2 on. `out` is (N, C, 1, ..., 1).
LANEOPS_OPERATOR(aclnnGlobalAveragePool, const aclTensor* self, aclTensor* out);
