// CANN's other quantization operators. They are for C alone, so the family does not list them.
#pragma once

#include <cstdint>

#include "runtime/op_def.h"

namespace laneops {

enum class Rounding : uint8_t { kNearest, kFloor, kCeil, kTruncate, kTiesAway };

// x, scale, offset, y; sqrtMode, dstType, a Rounding, axis.
extern const OpDef kAscendQuant;
// x, scale, offset, y; sqrtMode, dstType.
extern const OpDef kAscendAntiQuant;
// x, smooth, groupIndex, y, scale, offset.
extern const OpDef kDynamicQuant;
// x, y, scale; axis, a Rounding, dstType, blocksize, scaleAlg.
extern const OpDef kDynamicMxQuant;
// scale, offset, out.
extern const OpDef kTransQuantParam;

}  // namespace laneops
