// The one description of an operator. The C entry points, the plan cache, the bindings, JavaScript's reading of
// arguments, the fuzzer and the property tests all work from it.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/chips.h"

namespace laneops {

class Check;
struct Call;
struct Planned;

inline constexpr int kMaxAttrs = 8;

// In JavaScript an input is an argument unless it says otherwise, and the outputs are the keys of the result.
struct TensorParam {
  enum Trait : uint8_t {
    kOutput = 1 << 0,
    kOptional = 1 << 1,
    // JavaScript takes it from the options. One named "b.scales" comes from that field of argument b instead.
    kOption = 1 << 2,
    // JavaScript's plain numbers are weak here (core/promotion.h).
    kWeak = 1 << 3,
    // Stands for any number of tensors, each with a slot of its own. Only the first parameter can.
    kList = 1 << 4,
    // A packed tensor may be dense along any axis, not only along its last.
    kAnyPackedAxis = 1 << 5,
  };

  constexpr bool is(Trait trait) const { return (traits & trait) != 0; }
  constexpr TensorParam With(int more) const { return {name, static_cast<uint8_t>(traits | more), dtypes}; }
  constexpr TensorParam Optional() const { return With(kOptional); }
  constexpr TensorParam Option() const { return With(kOption); }
  constexpr TensorParam Weak() const { return With(kWeak); }
  constexpr TensorParam List() const { return With(kList); }
  constexpr TensorParam AnyPackedAxis() const { return With(kAnyPackedAxis); }

  const char* name;
  uint8_t traits;
  ChipDTypes dtypes;
};

constexpr TensorParam In(const char* name, ChipDTypes dtypes) { return {name, 0, dtypes}; }
constexpr TensorParam Out(const char* name, ChipDTypes dtypes) { return {name, TensorParam::kOutput, dtypes}; }

// An argument that is not a tensor. In JavaScript it is an option unless it says otherwise; one named "b.blockSize"
// comes from that field of argument b.
struct AttrParam {
  enum class Type : uint8_t {
    kInteger,
    kIntegers,  // JavaScript takes a lone integer as a list of one, unless it is an argument
    kNumber,
    kFlag,
    kDType,
    kResultDType,  // the dtype of the first output, which Check applies
    kChoice,       // an index into `choices`, which JavaScript gives by name
    kScalar,       // a value of any dtype
  };
  enum Trait : uint8_t {
    kRequired = 1 << 0,
    kArgument = 1 << 1,  // follows the tensors in JavaScript
    kCOnly = 1 << 2,
  };

  constexpr bool is(Trait trait) const { return (traits & trait) != 0; }
  constexpr AttrParam With(int more) const { return {name, type, static_cast<uint8_t>(traits | more), choices}; }
  constexpr AttrParam Required() const { return With(kRequired); }
  constexpr AttrParam Argument() const { return With(kArgument); }
  constexpr AttrParam COnly() const { return With(kCOnly); }

  const char* name;
  Type type;
  uint8_t traits = 0;
  std::span<const char* const> choices = {};
};

namespace attr {

constexpr AttrParam Integer(const char* name) { return {name, AttrParam::Type::kInteger}; }
constexpr AttrParam Integers(const char* name) { return {name, AttrParam::Type::kIntegers}; }
constexpr AttrParam Number(const char* name) { return {name, AttrParam::Type::kNumber}; }
constexpr AttrParam Flag(const char* name) { return {name, AttrParam::Type::kFlag}; }
constexpr AttrParam AnyDType(const char* name) { return {name, AttrParam::Type::kDType}; }
constexpr AttrParam ResultDType(const char* name = "dtype") { return {name, AttrParam::Type::kResultDType}; }
constexpr AttrParam AnyScalar(const char* name) { return {name, AttrParam::Type::kScalar}; }
constexpr AttrParam Choice(const char* name, std::span<const char* const> choices) {
  return {name, AttrParam::Type::kChoice, 0, choices};
}

}  // namespace attr

struct OpDef {
  const char* name;
  std::span<const TensorParam> tensors;  // inputs first
  std::span<const AttrParam> attrs;
  // Phase 1: takes each tensor from `check` in turn, and ends with Check::Finish.
  Planned (*plan)(Check& check, const Call& call);
  // For a plan function that several operators share.
  const void* data = nullptr;
  // The dtypes of the first input in the operator's in-place form, where they are others.
  const ChipDTypes* in_place_dtypes = nullptr;
};

using Family = std::span<const OpDef* const>;

}  // namespace laneops
