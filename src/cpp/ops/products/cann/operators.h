// CANN's products. They are for C alone, so the family does not list them.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

// These have the tensors and attributes of kMatmul, and then cubeMathType.
extern const OpDef kCannMatmul;
extern const OpDef kMm;
extern const OpDef kMv;
extern const OpDef kBatchMatMul;

// x, weight, antiquantScale, antiquantOffset, quantScale, quantOffset, bias, y; antiquantGroupSize.
extern const OpDef kWeightQuantMatmul;
// x1, x2, scale, offset, bias, out; transposeX1, transposeX2.
extern const OpDef kQuantMatmul;

}  // namespace laneops
