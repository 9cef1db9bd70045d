// Folds over axes, and functions of whole rows.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

extern const OpDef kGlobalAveragePool;
extern const OpDef kMean;
extern const OpDef kSum;
extern const OpDef kMax;
extern const OpDef kMin;
extern const OpDef kNorm;
extern const OpDef kVariance;
extern const OpDef kArgMax;
extern const OpDef kArgMin;
extern const OpDef kTopK;
extern const OpDef kSoftmax;
extern const OpDef kNormalize;
extern const OpDef kLayerNorm;
extern const OpDef kRmsNorm;

// CANN's forms, which only C has.
extern const OpDef kPNorm;
extern const OpDef kCannLayerNorm;
extern const OpDef kCannFastLayerNorm;
extern const OpDef kCannRmsNorm;

inline constexpr ChipDTypes kMeanInputs = ChipDTypes(kPlainDTypes, cann::kReals | kComplexes).PlusBFloat16();
inline constexpr DTypeSet kRealResults = kFloats | kFloat8s;

}  // namespace laneops
