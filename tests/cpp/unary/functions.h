// Each function of one element, with its entry points and a scalar reference from the C library.
#pragma once

#include <vector>

#include "support/call.h"

namespace laneops::test {

enum class Accuracy : uint8_t {
  kExact,    // a value of x's own dtype
  kRounded,  // correctly
  kFourUlps,
  kActivation,  // within 4 u |x|
};

struct Function {
  Accuracy accuracy;
  const char* name;
  Call (*call)(const Tensor& x, const Tensor& out);
  Call (*in_place)(const Tensor& x);  // may be null
  Real (*reference)(Real x);
  Value (*complex_reference)(Value z) = nullptr;
};

extern const std::vector<Function> kFunctions;

// In ulps of the result, or in u |x| for an activation. Infinite if a special value, or the sign of a zero, is wrong.
Real ErrorOf(const Function& function, aclDataType dtype, Real x, Real result);
Real AllowedError(const Function& function, aclDataType dtype);

struct WorstError {
  Real error = 0;
  Real x = 0;
};
// `x` is real, and so is the result, of dtype `to`.
WorstError WorstErrorOn(const Function& function, const Tensor& x, aclDataType to);

// `count` floats or doubles whose bits are `first`, `first + step` and so on.
Tensor EvenlySpacedBits(aclDataType dtype, uint64_t first, uint64_t step, int64_t count);

}  // namespace laneops::test
