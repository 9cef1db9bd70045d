// Functions of one element.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

extern const OpDef kSqrt;

}  // namespace laneops
