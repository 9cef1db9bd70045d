#include "laneops/products.h"

#include "aclnn/phases.h"
#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_mv.h"
#include "aclnnop/aclnn_quant_matmul_v3.h"
#include "aclnnop/aclnn_weight_quant_batch_matmul_v2.h"
#include "ops/products/cann/operators.h"
#include "ops/products/family.h"

using namespace laneops;

LANEOPS_ENTRY(laneopsMatmul, const aclTensor* a, const aclTensor* b, bool transposeB, const aclTensor* bias,
              aclTensor* out) {
  return Phase1(LANEOPS_HERE, kMatmul, {{"a", a}, {}, {}, {"b", b}, {}, {}, {"bias", bias}, {"out", out}},
                {transposeB});
}

LANEOPS_ENTRY(laneopsCompressedMatmul, const aclTensor* a, const aclTensor* aScales, const aclTensor* aZeroPoints,
              const aclIntArray* aBlockSize, const aclTensor* b, const aclTensor* bScales, const aclTensor* bZeroPoints,
              const aclIntArray* bBlockSize, bool transposeB, const aclTensor* bias, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kMatmul,
                {{"a", a},
                 {"aScales", aScales},
                 {"aZeroPoints", aZeroPoints},
                 {"b", b},
                 {"bScales", bScales},
                 {"bZeroPoints", bZeroPoints},
                 {"bias", bias},
                 {"out", out}},
                {transposeB, AttrOf(aBlockSize), AttrOf(bBlockSize)});
}

#define LANEOPS_FLOAT_PRODUCT(function, op, other)                                                                    \
  LANEOPS_ENTRY(function, const aclTensor* self, const aclTensor* other, const aclTensor* out, int8_t cubeMathType) { \
    return Phase1(LANEOPS_HERE, op, {{"self", self}, {}, {}, {#other, other}, {}, {}, {}, {"out", out}},              \
                  {{}, {}, {}, {}, cubeMathType});                                                                    \
  }

LANEOPS_FLOAT_PRODUCT(aclnnMatmul, kCannMatmul, mat2)
LANEOPS_FLOAT_PRODUCT(aclnnMm, kMm, mat2)
LANEOPS_FLOAT_PRODUCT(aclnnMv, kMv, vec)
LANEOPS_FLOAT_PRODUCT(aclnnBatchMatMul, kBatchMatMul, mat2)

LANEOPS_ENTRY(aclnnWeightQuantBatchMatmulV2, const aclTensor* x, const aclTensor* weight,
              const aclTensor* antiquantScale, const aclTensor* antiquantOffset, const aclTensor* quantScale,
              const aclTensor* quantOffset, const aclTensor* bias, int antiquantGroupSize, const aclTensor* y) {
  return Phase1(LANEOPS_HERE, kWeightQuantMatmul,
                {{"x", x},
                 {"weight", weight},
                 {"antiquantScale", antiquantScale},
                 {"antiquantOffset", antiquantOffset},
                 {"quantScale", quantScale},
                 {"quantOffset", quantOffset},
                 {"bias", bias},
                 {"y", y}},
                {antiquantGroupSize});
}

LANEOPS_ENTRY(aclnnQuantMatmulV3, const aclTensor* x1, const aclTensor* x2, const aclTensor* scale,
              const aclTensor* offset, const aclTensor* bias, bool transposeX1, bool transposeX2,
              const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kQuantMatmul,
                {{"x1", x1}, {"x2", x2}, {"scale", scale}, {"offset", offset}, {"bias", bias}, {"out", out}},
                {transposeX1, transposeX2});
}
