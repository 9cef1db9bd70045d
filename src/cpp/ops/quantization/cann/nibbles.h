// Among CANN's quantized tensors, an int32 holds eight int4 codes along the last axis.
#pragma once

#include "runtime/check.h"

namespace laneops {

inline constexpr DTypeSet kInt4Forms = {kInt4, kInt32};

// The codes of a quantized operand: int4 for an int32 one, and any other as it is.
View AsNibbles(Check& check, const Operand& codes);

// Takes the output in `slot`, which holds a code for each element of `x`.
View CheckCodesOutput(Check& check, const Call& call, int slot, const Operand& x);

}  // namespace laneops
