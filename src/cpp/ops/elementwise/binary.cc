#include "ops/elementwise/binary.h"

#include <algorithm>

#include "ops/families.h"

namespace laneops {

using namespace binary;

Planned PlanBinary(Check& check, const Call& call) {
  Combination combination(check, call);
  const BinaryFunction& function = combination.function();
  const auto all_values = [&](bool Weakness::* trait) {
    return std::ranges::all_of(combination.values(), [&](const Operand* value) { return value->weakness.*trait; });
  };
  // Plain numbers that are only chosen from can take the dtype of the output, as in where(mask, 255, 0, { out }).
  const bool follows_output = function.result == kChosen && all_values(&Weakness::is_weak);
  const bool may_be_integer = follows_output && all_values(&Weakness::is_whole) && combination.promoted() != kBool;
  const Operand& out = combination.Output(may_be_integer ? kInt8 : combination.natural_result());
  if (!check.ok()) return combination.Finish({});
  if (function.result == kTruth) return combination.Finish({combination.ExactForComparison()});

  const DType work = follows_output ? out.dtype : combination.WideEnoughFor(out.dtype);
  if (work == kBool && function.kernel == &BinaryKernels::sub) {
    check.Fail("a and b are bool; expected an integer dtype for the result, or notEqual instead");
  }
  for (const Operand* value : combination.values()) check.WeakFits(*value, work);
  return combination.Finish({work});
}

constexpr const OpDef* kMembers[] = {&kAdd,   &kSub, &kMul, &kDiv, &kPow, &kMaximum, &kMinimum, &kClamp,
                                     &kWhere, &kEq,  &kNe,  &kLt,  &kLe,  &kGt,      &kGe};
constinit const Family kBinaryFamily = kMembers;

}  // namespace laneops
