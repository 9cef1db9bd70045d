// The checks of where a tensor's elements lie.
#pragma once

#include "runtime/check.h"

namespace laneops {

// Gives `operand`, which has its name, dtype and shape, the strides and the byte range of `spec`. Refuses a size that
// overflows, a view outside its storage, packed rows that do not start on a byte, and an output that overlaps itself.
void LayOut(Check& check, Operand& operand, const TensorSpec& spec, bool any_packed_axis);

}  // namespace laneops
