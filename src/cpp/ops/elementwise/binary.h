// Functions of two or three broadcast tensors.
#pragma once

#include "ops/elementwise/combination.h"
#include "runtime/op_def.h"

namespace laneops {

Planned PlanBinary(Check& check, const Call& call);

namespace binary {

using enum BinaryFunction::Result;

constexpr ChipDTypes Accepting(DTypeSet generic, DTypeSet chips) { return ChipDTypes(generic, chips).PlusBFloat16(); }

inline constexpr DTypeSet kRealsAndBool = cann::kReals | DTypeSet{kBool};
inline constexpr ChipDTypes kNumbers = Accepting(kPlainDTypes, cann::kNumbers);
inline constexpr ChipDTypes kRealNumbers = Accepting(kRealDTypes, kRealsAndBool);
inline constexpr ChipDTypes kBounded = Accepting(kRealDTypes, cann::kReals);
inline constexpr ChipDTypes kChoosable =
    ChipDTypes(kPlainDTypes, cann::kNumbers | cann::kWideUnsigned).Since(kDav2002, {kBFloat16});
inline constexpr ChipDTypes kUnequal = kNumbers.Since(kDav3510, {kUint64});
inline constexpr DTypeSet kEqualOnOldChips = cann::kNumbers | DTypeSet{kUint32, kUint64};
inline constexpr ChipDTypes kEqual = kUnequal.On(kDav1001, kEqualOnOldChips).On(kDav2002, kEqualOnOldChips);
inline constexpr ChipDTypes kOrdered = Accepting(kRealDTypes, kRealsAndBool | cann::kWideUnsigned);
inline constexpr ChipDTypes kAtMost =
    Accepting(kRealDTypes, kRealsAndBool | DTypeSet{kUint16}).Since(kDav3510, {kUint64});

template <const ChipDTypes& kDTypes>
inline constexpr TensorParam kPair[] = {In("a", kDTypes).Weak(), In("b", kDTypes).Weak(),
                                        Out("out", kDTypes.On(kGeneric, kPlainDTypes))};
inline constexpr TensorParam kClampTensors[] = {
    In("x", kBounded).Weak(), In("min", kBounded).Weak().Optional().Option(),
    In("max", kBounded).Weak().Optional().Option(), Out("out", kBounded.On(kGeneric, kPlainDTypes))};
inline constexpr TensorParam kWhereTensors[] = {In("condition", ChipDTypes(kRealDTypes, {kBool, kUint8})),
                                                In("a", kChoosable).Weak(), In("b", kChoosable).Weak(),
                                                Out("out", kChoosable)};
inline constexpr AttrParam kAttrs[] = {attr::ResultDType()};

template <BinaryFunction::Result kResult, auto kKernel, bool kIsMirrored>
inline constexpr BinaryFunction kFunction = {kResult, kKernel, kIsMirrored};

template <BinaryFunction::Result kResult, auto kKernel, bool kIsMirrored = false>
constexpr OpDef Row(const char* name, std::span<const TensorParam> tensors) {
  return {name, tensors, kAttrs, PlanBinary, &kFunction<kResult, kKernel, kIsMirrored>};
}

inline constexpr bool kMirrored = true;

inline constexpr OpDef kAdd = Row<kPromoted, &BinaryKernels::add>("add", kPair<kNumbers>);
inline constexpr OpDef kSub = Row<kPromoted, &BinaryKernels::sub>("sub", kPair<kNumbers>);
inline constexpr OpDef kMul = Row<kPromoted, &BinaryKernels::mul>("mul", kPair<kNumbers>);
inline constexpr OpDef kDiv = Row<kFloating, &BinaryKernels::div>("div", kPair<kNumbers>);
inline constexpr OpDef kPow = Row<kFloating, &BinaryKernels::pow>("pow", kPair<kRealNumbers>);
inline constexpr OpDef kMaximum = Row<kPromoted, &BinaryKernels::maximum>("maximum", kPair<kRealNumbers>);
inline constexpr OpDef kMinimum = Row<kPromoted, &BinaryKernels::minimum>("minimum", kPair<kRealNumbers>);
inline constexpr OpDef kClamp = Row<kPromoted, &BinaryKernels::clamp>("clamp", kClampTensors);
inline constexpr OpDef kWhere = Row<kChosen, &BinaryKernels::select>("where", kWhereTensors);
inline constexpr OpDef kEq = Row<kTruth, &BinaryKernels::equal>("equal", kPair<kEqual>);
inline constexpr OpDef kNe = Row<kTruth, &BinaryKernels::not_equal>("notEqual", kPair<kUnequal>);
inline constexpr OpDef kLt = Row<kTruth, &BinaryKernels::less>("less", kPair<kOrdered>);
inline constexpr OpDef kLe = Row<kTruth, &BinaryKernels::greater_equal, kMirrored>("lessEqual", kPair<kAtMost>);
inline constexpr OpDef kGt = Row<kTruth, &BinaryKernels::less, kMirrored>("greater", kPair<kOrdered>);
inline constexpr OpDef kGe = Row<kTruth, &BinaryKernels::greater_equal>("greaterEqual", kPair<kOrdered>);

}  // namespace binary
}  // namespace laneops
