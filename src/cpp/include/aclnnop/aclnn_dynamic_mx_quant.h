// Quantization to the OCP MX formats.
#pragma once

#include "aclnnop/aclnn_util.h"

// Finds an e8m0 scale for each block along `axis`, rounding its exponent down (`scaleAlg` 0) or so that nothing
// saturates (1). Block b's is at b / 2 on that axis of `mxscaleOut`, and b % 2 on a new last axis. `roundMode` is null
// or "rint" or, for 4-bit floats, "floor" or "round".
LANEOPS_OPERATOR(aclnnDynamicMxQuant, const aclTensor* x, int64_t axis, const char* roundMode, int64_t dstType,
                 int64_t blocksize, int64_t scaleAlg, const aclTensor* yOut, const aclTensor* mxscaleOut);
