// One value of any dtype, held exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/dtype.h"

namespace laneops {

struct Scalar {
  // `dtype` is a member of kAllDTypes. A packed one takes a whole byte.
  static Scalar FromBytes(DType dtype, const void* value) {
    Scalar scalar = {.dtype = dtype};
    std::memcpy(scalar.words, value, SizeOf(dtype));
    return scalar;
  }

  // The value as the C++ type of its dtype. loops/scalar_cast.h converts it to others.
  template <class T>
  T As() const {
    T value;
    std::memcpy(&value, words, sizeof value);
    return value;
  }

  const std::byte* bytes() const { return reinterpret_cast<const std::byte*>(words); }

  DType dtype = kFloat32;
  uint64_t words[2] = {};  // unused bytes are 0
};

}  // namespace laneops
