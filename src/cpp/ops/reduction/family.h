// Folds over axes, and functions of whole rows.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

extern const OpDef kGlobalAveragePool;
extern const OpDef kMean;

}  // namespace laneops
