// The way back from aclnnQuantize, the choice of scales, and scales for blocks.
#pragma once

#include "aclnn/aclnn_base.h"

// Unsigned 4-bit codes, which CANN has no name for. ACL_UINT1 is the dtype bit: 1 stands for +1 and 0 for -1.
#define LANEOPS_UINT4 ((aclDataType)63)
// As laneopsCalibrate's `axis`: one scale for the whole tensor.
#define LANEOPS_PER_TENSOR INT32_MIN

// aclnnQuantize on every profile, to packed dtypes too. One zero point may serve all the scales.
LANEOPS_OPERATOR(laneopsQuantize, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
                 aclDataType dtype, int32_t axis, aclTensor* out);

// out = (q - zeroPoints) * scales, in `dtype`. The arguments are those of laneopsQuantize.
LANEOPS_OPERATOR(laneopsDequantize, const aclTensor* q, const aclTensor* scales, const aclTensor* zeroPoints,
                 aclDataType dtype, int32_t axis, aclTensor* out);

// Finds the float32 `scales` and int32 `zeroPoints` that quantize `x` to `dtype`, one for each index of `axis`.
// `zeroPoints` may be null when `symmetric` is set.
LANEOPS_OPERATOR(laneopsCalibrate, const aclTensor* x, aclDataType dtype, int32_t axis, bool symmetric,
                 aclTensor* scales, aclTensor* zeroPoints);

// The same three with a scale for each block. `blockSize` has one length, along the last axis, or one for each axis.
// Scales and zero points have the rank of the values, each dimension being ceil(length / block).
LANEOPS_OPERATOR(laneopsQuantizeBlocks, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
                 const aclIntArray* blockSize, aclTensor* out);
LANEOPS_OPERATOR(laneopsDequantizeBlocks, const aclTensor* q, const aclTensor* scales, const aclTensor* zeroPoints,
                 const aclIntArray* blockSize, aclTensor* out);
LANEOPS_OPERATOR(laneopsCalibrateBlocks, const aclTensor* x, aclDataType dtype, const aclIntArray* blockSize,
                 bool symmetric, aclTensor* scales, aclTensor* zeroPoints);

// Finds the scales of blocks and quantizes in one pass, to the dtypes of the outputs. A null `blockSize` means 32 for
// 4-bit codes, and else the whole row. `zeroPoints` is int32 or the 8-bit form of the codes. It may be null when
// `symmetric` is set, but for uint4, whose zero point is then 8.
LANEOPS_OPERATOR(laneopsCompress, const aclTensor* x, const aclIntArray* blockSize, bool symmetric, aclTensor* codes,
                 aclTensor* scales, aclTensor* zeroPoints);
