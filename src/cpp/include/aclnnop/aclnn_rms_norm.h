// Root mean square normalization over the last axes, whose lengths are the shape of `gamma`.
#pragma once

#include "aclnnop/aclnn_util.h"

// yOut = x * rstd * gamma, where rstd = 1 / sqrt(the mean of x^2 + epsilon). `rstdOut` keeps the rank of `x`.
LANEOPS_OPERATOR(aclnnRmsNorm, const aclTensor* x, const aclTensor* gamma, double epsilon, const aclTensor* yOut,
                 const aclTensor* rstdOut);
