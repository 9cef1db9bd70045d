// Layer normalization over the last axes, whose lengths are `normalizedShape`.
#pragma once

#include "aclnnop/aclnn_util.h"

// out = (input - mean) * rstd * weight + bias, where rstd = 1 / sqrt(variance + eps). `weight`, `bias`, `meanOut` and
// `rstdOut` may be null. The last two keep the rank of `input`.
LANEOPS_OPERATOR(aclnnLayerNorm, const aclTensor* input, const aclIntArray* normalizedShape, const aclTensor* weight,
                 const aclTensor* bias, double eps, const aclTensor* out, const aclTensor* meanOut,
                 const aclTensor* rstdOut);

// The same, with bfloat16 on every chip.
LANEOPS_OPERATOR(aclnnFastLayerNorm, const aclTensor* input, const aclIntArray* normalizedShape,
                 const aclTensor* weight, const aclTensor* bias, double eps, const aclTensor* out,
                 const aclTensor* meanOut, const aclTensor* rstdOut);

// The same, at full precision in every mode: 0, 1, or 2, which needs float16 inputs.
LANEOPS_OPERATOR(aclnnLayerNormWithImplMode, const aclTensor* input, const aclIntArray* normalizedShape,
                 const aclTensor* weight, const aclTensor* bias, double eps, const aclTensor* out,
                 const aclTensor* meanOut, const aclTensor* rstdOut, int32_t implMode);
