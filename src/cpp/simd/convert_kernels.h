// The single steps that every cast is made of.
#pragma once

#include "core/dtype.h"
#include "simd/map_kernel.h"

namespace laneops {

// Each gives a missing kernel for a dtype that it does not list.
struct ConvertKernels {
  static const ConvertKernels& Get();

  // The other dtype is float64, an integer of at most 32 bits, a narrower float, or complex64. A 4-bit float or
  // bit can only be a result, with a byte for each code.
  MapKernel (*to_float32)(DType from);
  MapKernel (*from_float32)(DType to);
  // From an integer of 32 or 64 bits or complex128; to any integer, bit or complex128.
  MapKernel (*to_float64)(DType from);
  MapKernel (*from_float64)(DType to);
  // Between integers of different sizes.
  MapKernel (*resize)(DType from, DType to);
  MapKernel (*to_bool)(DType from);
  // From float64 to float32, or from a 64-bit integer to float64, rounding to odd: whether anything was lost stays
  // in the last bit kept, so that a later rounding to a narrower float is the only one that shows.
  MapKernel (*narrow_to_odd)(DType from);
};

}  // namespace laneops
