#pragma once

#include "core/dtype.h"
#include "simd/map_kernel.h"

namespace laneops {

// Each gives the kernel for inputs of one dtype: an integer, float32, float64 or a complex one, as far as the function
// has a meaning there.
struct BinaryKernels {
  static const BinaryKernels& Get();

  using KernelFor = MapKernel (*)(DType dtype);

  KernelFor add;
  KernelFor sub;
  KernelFor mul;
  KernelFor div;
  KernelFor pow;
  KernelFor minimum;
  KernelFor maximum;
  KernelFor clamp;  // x, the lower bound, the upper bound
  // These give bool.
  KernelFor equal;
  KernelFor not_equal;
  KernelFor less;
  KernelFor greater_equal;
  // Bytes that choose the second input where they are not zero, and else the third. For any dtype.
  KernelFor select;
};

}  // namespace laneops
