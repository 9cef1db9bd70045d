// Between floats and codes with scales.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

extern const OpDef kCalibrate;
extern const OpDef kDequantize;
extern const OpDef kQuantize;

}  // namespace laneops
