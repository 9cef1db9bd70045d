// Solvers and decompositions.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

enum class QrMode : int64_t { kReduced, kComplete, kR };
enum class EighMode : int64_t { kVectors, kValues };
enum class SvdMode : int64_t { kReduced, kComplete, kValues };

extern const OpDef kCholesky;
extern const OpDef kEigh;
extern const OpDef kLstsq;
extern const OpDef kQr;
extern const OpDef kSolve;
extern const OpDef kSvd;

// Only C has these, so they are not in the family's list.
extern const OpDef kCannSvd;  // with the outputs of aclnnSvd: the values first, and V instead of its transpose
extern const OpDef kInverse;
extern const OpDef kTriangularSolve;

}  // namespace laneops
