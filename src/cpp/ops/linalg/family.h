// Solvers and decompositions.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

enum class QrMode : int64_t { kReduced, kComplete, kR };

extern const OpDef kLstsq;
extern const OpDef kQr;

}  // namespace laneops
