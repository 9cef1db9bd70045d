// CANN's rules for the functions of several tensors. It computes in the promoted dtype however wide the output is,
// and has options that JavaScript lacks.
#pragma once

#include "ops/elementwise/binary.h"

namespace laneops::cann {

Planned PlanPromoted(Check& check, const Call& call);
Planned PlanWithAlpha(Check& check, const Call& call);
Planned PlanMul(Check& check, const Call& call);
Planned PlanDiv(Check& check, const Call& call);
Planned PlanPow(Check& check, const Call& call);
Planned PlanClamp(Check& check, const Call& call);

// An operator of JavaScript's, under CANN's rules.
constexpr OpDef Under(decltype(OpDef::plan) rules, OpDef op, std::span<const AttrParam> attrs = {}) {
  op.plan = rules;
  op.attrs = attrs;
  return op;
}

inline constexpr const char* kRoundings[] = {"true division", "towards zero", "down"};
inline constexpr AttrParam kAlpha[] = {attr::AnyScalar("alpha").Required()};
inline constexpr AttrParam kMode[] = {attr::Choice("mode", kRoundings)};
// A scalar exponent is an input, and also this, since one chip checks its value.
inline constexpr AttrParam kExponent[] = {attr::AnyScalar("exponent")};

}  // namespace laneops::cann
