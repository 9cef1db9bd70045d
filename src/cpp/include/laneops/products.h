// Matrix products of any dtypes, plain or compressed.
#pragma once

#include "aclnn/aclnn_base.h"

// out = a b + bias, by NumPy's rules. With `transposeB`, the matrices of b are (n, k). `bias` may be null.
LANEOPS_OPERATOR(laneopsMatmul, const aclTensor* a, const aclTensor* b, bool transposeB, const aclTensor* bias,
                 aclTensor* out);

// The same, where either operand may be codes, with the parameters of laneopsDequantizeBlocks. For a plain operand,
// the three are null.
LANEOPS_OPERATOR(laneopsCompressedMatmul, const aclTensor* a, const aclTensor* aScales, const aclTensor* aZeroPoints,
                 const aclIntArray* aBlockSize, const aclTensor* b, const aclTensor* bScales,
                 const aclTensor* bZeroPoints, const aclIntArray* bBlockSize, bool transposeB, const aclTensor* bias,
                 aclTensor* out);
