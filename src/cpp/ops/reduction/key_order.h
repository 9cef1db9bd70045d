// How the bits of an element become a key: a signed integer that is greater wherever the element is preferred.
#pragma once

#include <cstdint>
#include <limits>

#include "core/dtype.h"

namespace laneops {

// The dtype of 32 or 64 bits that holds every value of a real one.
constexpr DType KeyDTypeOf(DType dtype, bool is_wide = false) {
  if (KindOf(dtype) == Kind::kFloat) return is_wide || dtype == kFloat64 ? kFloat64 : kFloat32;
  if (dtype == kUint64 || (dtype == kUint32 && !is_wide)) return dtype;
  return is_wide || dtype == kInt64 ? kInt64 : kInt32;
}

// key = (bits ^ (if_negative if the top bit is set) ^ flip) - bias. The default is for keys themselves.
struct KeyOrder {
  // `dtype` is a KeyDTypeOf, or an 8-bit integer. NaNs come before every number, whichever is preferred.
  static constexpr KeyOrder Of(DType dtype, bool prefers_largest) {
    const int64_t top_bit = std::numeric_limits<int64_t>::min() >> (64 - BitsOf(dtype));
    KeyOrder order = {.flip = (IsSigned(dtype) ? 0 : top_bit) ^ (prefers_largest ? 0 : -1)};
    if (KindOf(dtype) == Kind::kFloat) {
      order.if_negative = ~top_bit;
      order.bias = (int64_t{1} << (dtype == kFloat64 ? 52 : 23)) - 1;
    }
    return order;
  }

  // As a sort has them: NaNs count as the largest.
  static constexpr KeyOrder OfSorting(DType dtype, bool prefers_largest) {
    KeyOrder order = Of(dtype, prefers_largest);
    if (!prefers_largest) order.bias = -order.bias;
    return order;
  }

  // For floats: the same for their magnitudes, and the order whose keys_to_values negates this one's values.
  constexpr KeyOrder OfMagnitudes() const { return {~if_negative, flip, bias}; }
  constexpr KeyOrder Negated() const { return {if_negative, ~flip, bias}; }

  int64_t if_negative = 0;
  int64_t flip = 0;
  int64_t bias = 0;  // the number of NaNs of one sign, which it wraps round to the top; if negative, to the bottom
};

}  // namespace laneops
