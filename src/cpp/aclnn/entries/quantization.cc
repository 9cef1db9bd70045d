#include "laneops/quantization.h"

#include "aclnn/errors.h"
#include "aclnn/phases.h"
#include "aclnnop/aclnn_quantize.h"
#include "ops/quantization/family.h"

using namespace laneops;

static_assert(static_cast<DType>(LANEOPS_UINT4) == kUint4);

LANEOPS_ENTRY(aclnnQuantize, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
              aclDataType dtype, int32_t axis, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kQuantize, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}},
                {axis, AttrOf(dtype), {}, /*cannShapes=*/true});
}

LANEOPS_ENTRY(laneopsQuantize, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
              aclDataType dtype, int32_t axis, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kQuantizeOnAnyChip,
                {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}}, {axis, AttrOf(dtype)});
}

LANEOPS_ENTRY(laneopsDequantize, const aclTensor* q, const aclTensor* scales, const aclTensor* zeroPoints,
              aclDataType dtype, int32_t axis, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kDequantize, {{"q", q}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}},
                {axis, AttrOf(dtype)});
}

LANEOPS_ENTRY(laneopsCalibrate, const aclTensor* x, aclDataType dtype, int32_t axis, bool symmetric, aclTensor* scales,
              aclTensor* zeroPoints) {
  return Phase1(LANEOPS_HERE, kCalibrate, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}},
                {AttrOf(dtype), {}, symmetric, axis == LANEOPS_PER_TENSOR ? Attr() : axis});
}

LANEOPS_ENTRY(laneopsQuantizeBlocks, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
              const aclIntArray* blockSize, aclTensor* out) {
  if (blockSize == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "blockSize");
  return Phase1(LANEOPS_HERE, kQuantizeOnAnyChip,
                {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}}, {{}, {}, AttrOf(blockSize)});
}

LANEOPS_ENTRY(laneopsDequantizeBlocks, const aclTensor* q, const aclTensor* scales, const aclTensor* zeroPoints,
              const aclIntArray* blockSize, aclTensor* out) {
  if (blockSize == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "blockSize");
  return Phase1(LANEOPS_HERE, kDequantize, {{"q", q}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}},
                {{}, {}, AttrOf(blockSize)});
}

LANEOPS_ENTRY(laneopsCalibrateBlocks, const aclTensor* x, aclDataType dtype, const aclIntArray* blockSize,
              bool symmetric, aclTensor* scales, aclTensor* zeroPoints) {
  if (blockSize == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "blockSize");
  return Phase1(LANEOPS_HERE, kCalibrate, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}},
                {AttrOf(dtype), AttrOf(blockSize), symmetric});
}

LANEOPS_ENTRY(laneopsCompress, const aclTensor* x, const aclIntArray* blockSize, bool symmetric, aclTensor* codes,
              aclTensor* scales, aclTensor* zeroPoints) {
  return Phase1(LANEOPS_HERE, kCompress, {{"x", x}, {"codes", codes}, {"scales", scales}, {"zeroPoints", zeroPoints}},
                {{}, AttrOf(blockSize), symmetric});
}
