// Casts, copies and rearrangements.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

extern const OpDef kCast;
extern const OpDef kCopy;
extern const OpDef kExpand;

}  // namespace laneops
