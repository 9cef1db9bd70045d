// Solvers and decompositions.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

enum class QrMode : int64_t { kReduced, kComplete, kR };
enum class EighMode : int64_t { kVectors, kValues };
enum class SvdMode : int64_t { kReduced, kComplete, kValues };

extern const OpDef kLstsq;
extern const OpDef kQr;
extern const OpDef kEigh;
extern const OpDef kSvd;
// The same with the outputs of aclnnSvd: the values first, and V instead of its transpose. Only C has it.
extern const OpDef kCannSvd;

}  // namespace laneops
