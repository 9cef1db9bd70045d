// Triangular systems.
#pragma once

#include "aclnnop/aclnn_util.h"

// Solves A X = self or, with `transpose`, A^T X = self, reading one triangle of `A`. `unitriangular` takes its diagonal
// as 1. The batches broadcast, and `mOut`, which may be null, receives all of the broadcast `A`.
LANEOPS_OPERATOR(aclnnTriangularSolve, const aclTensor* self, const aclTensor* A, bool upper, bool transpose,
                 bool unitriangular, const aclTensor* xOut, const aclTensor* mOut);
