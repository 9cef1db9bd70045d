// The operators as JavaScript sees them, numbered through the families in turn.
#pragma once

#include <emscripten/val.h>

#include <string>

#include "runtime/op_def.h"

namespace laneops {

const OpDef& OperatorAt(int index);
// In order, each followed by a space.
std::string OperatorNames();
// The parameters of an operator, in the form of Description in js/src/backend/table.ts.
emscripten::val DescribeOperator(int index);

}  // namespace laneops
