// The packed scales of quantized products.
#pragma once

#include "aclnnop/aclnn_util.h"

// Packs each float32 scale, cut to 10 bits of fraction, and its offset, rounded to 9 bits, into a 64-bit word.
// `offset` may be null.
LANEOPS_OPERATOR(aclnnTransQuantParamV2, const aclTensor* scale, const aclTensor* offset, const aclTensor* out);
