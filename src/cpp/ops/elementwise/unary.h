// Functions of one element.
#pragma once

#include <cstdint>

#include "ops/elementwise/unary_list.h"
#include "runtime/op_def.h"

namespace laneops {

#define X(Symbol, ...) extern const OpDef k##Symbol;
LANEOPS_UNARY_OPERATORS(X)
#undef X

// The choices of gelu's `approximate`.
enum GeluForm : uint8_t { kGeluWithErf, kGeluWithTanh };

// Only C has this one.
extern const OpDef kRoundDecimals;

}  // namespace laneops
