// The dtype that operands of different dtypes meet in.
#pragma once

#include <cstdint>

#include "core/dtype.h"

namespace laneops {

// The higher kind wins, and within a kind the narrowest dtype that holds both. 8-bit floats count as float32. No
// integer holds both uint64 and a signed one, so those give float64.
DType Promote(DType a, DType b);

// Whether a result of dtype `from` may be written as `to`: to its own kind or a higher one.
constexpr bool CanCast(DType from, DType to) { return KindOf(from) <= KindOf(to); }

// The plain dtypes that CanCast allows.
constexpr DTypeSet CastTargetsOf(DType from) {
  constexpr DTypeSet kInexact = kFloat8s | kFloats | kComplexes;
  constexpr DTypeSet kByKind[] = {kPlainDTypes, kIntegers | kInexact, kInexact, kComplexes};
  return kByKind[static_cast<int>(KindOf(from))];
}

// A weak operand, such as a plain number, takes the dtype of the operands beside it. Phase 1 reads no data, so this
// also says what it must know of the values.
struct Weakness {
  // Whether `dtype` holds the whole numbers exactly. Floats count as holding them.
  bool FitsIn(DType dtype) const;

  bool is_weak = false;
  bool is_whole = false;     // all of them
  bool is_negative = false;  // any of them, if whole
  uint8_t bits = 0;          // that the largest whole one needs, apart from its sign
};

// Finds the promoted dtype of any number of operands.
class Promotion {
 public:
  void Add(DType dtype, Weakness weakness = {});
  // Weak operands alone keep their dtypes. Beside an integer, numbers that are not whole give float32.
  DType result() const;

 private:
  // bool promotes to whatever it meets.
  DType strong_ = kBool;
  DType weak_ = kBool;
  bool has_strong_ = false;
  bool has_fractions_ = false;
};

}  // namespace laneops
