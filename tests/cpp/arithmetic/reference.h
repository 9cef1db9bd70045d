// The functions of two numbers, one element at a time.
#pragma once

#include <cstdint>

#include "support/tensor.h"

namespace laneops::test {

enum class Function : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kDivTowardsZero,
  kDivDown,
  kPow,
  kMaximum,
  kMinimum,
  kEq,
  kNe,
  kLt,
  kLe,
  kGt,
  kGe,
};

// Looked up in a table.
aclDataType Promoted(aclDataType a, aclDataType b);

Tensor Converted(const Tensor& x, aclDataType dtype);

// `function` of `a` and `b`, which have one shape, computed in `work`. Comparisons give bool.
Tensor Combine(Function function, const Tensor& a, const Tensor& b, aclDataType work);

}  // namespace laneops::test
