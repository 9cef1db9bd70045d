// Casts, copies and rearrangements.
#pragma once

#include "runtime/op_def.h"

namespace laneops {

extern const OpDef kCast;
extern const OpDef kCopy;
extern const OpDef kExpand;
extern const OpDef kTake;
extern const OpDef kConcat;

inline constexpr ChipDTypes kJoinable =
    ChipDTypes(kAllDTypes, cann::kReals | DTypeSet{kBool, kComplex64})
        .PlusBFloat16()
        .Since(kDav3510, cann::kWideUnsigned | kFloat8s | DTypeSet{kFloat4E2M1, kFloat4E1M2, kFloat8E8M0});
inline constexpr TensorParam kConcatTensors[] = {In("tensors", kJoinable).List().Weak(), Out("out", kJoinable)};

}  // namespace laneops
