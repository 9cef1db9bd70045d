// Every operator that has a name in JavaScript. What only C has is defined beside its entry point.
#pragma once

#include <span>

#include "runtime/op_def.h"

namespace laneops {

extern const Family kUnaryFamily;
extern const Family kBinaryFamily;
extern const Family kMovementFamily;
extern const Family kReductionFamily;
extern const Family kQuantizationFamily;
extern const Family kProductFamily;
extern const Family kLinalgFamily;

inline constexpr const Family* kFamilies[] = {&kUnaryFamily,     &kBinaryFamily,       &kMovementFamily,
                                              &kReductionFamily, &kQuantizationFamily, &kProductFamily,
                                              &kLinalgFamily};

}  // namespace laneops
