#include "aclnn/phases.h"
#include "aclnnop/aclnn_quantize.h"
#include "laneops/laneops.h"
#include "ops/quantization/family.h"

using namespace laneops;

LANEOPS_ENTRY(aclnnQuantize, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
              aclDataType dtype, int32_t axis, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kQuantize, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}},
                {axis, AttrOf(dtype)});
}

LANEOPS_ENTRY(laneopsDequantize, const aclTensor* q, const aclTensor* scales, const aclTensor* zeroPoints,
              aclDataType dtype, int32_t axis, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kDequantize, {{"q", q}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}},
                {axis, AttrOf(dtype)});
}

LANEOPS_ENTRY(laneopsCalibrate, const aclTensor* x, aclDataType dtype, int32_t axis, bool symmetric, aclTensor* scales,
              aclTensor* zeroPoints) {
  return Phase1(LANEOPS_HERE, kCalibrate, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}},
                {AttrOf(dtype), axis == LANEOPS_PER_TENSOR ? Attr() : axis, symmetric});
}
