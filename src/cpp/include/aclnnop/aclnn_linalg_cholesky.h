// Cholesky factorization.
#pragma once

#include "aclnnop/aclnn_util.h"

// Finds L with L L^H = self from the lower triangle or, with `upper`, U with U^H U = self from the upper one. A matrix
// that is not positive definite gives NaN throughout.
LANEOPS_OPERATOR(aclnnLinalgCholesky, const aclTensor* self, bool upper, const aclTensor* out);
