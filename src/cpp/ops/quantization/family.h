// Between floats and codes with scales.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

extern const OpDef kCalibrate;
extern const OpDef kCompress;
extern const OpDef kDequantize;
extern const OpDef kQuantize;
// For C: quantize without the limits of the chips.
extern const OpDef kQuantizeOnAnyChip;

}  // namespace laneops
