#pragma once

#include "ops/elementwise/binary_kernels.h"

namespace laneops {

// What only CANN's options ask for, and so stays out of WebAssembly.
struct BinaryOptionKernels {
  static const BinaryOptionKernels& Get();

  // a + alpha * b and a - alpha * b, whose third input is alpha.
  BinaryKernels::KernelFor add_scaled;
  BinaryKernels::KernelFor sub_scaled;
  // The integers of these three are int32, int64 and uint64.
  BinaryKernels::KernelFor div_towards_zero;
  BinaryKernels::KernelFor div_down;
  BinaryKernels::KernelFor pow;  // of integers or complex128
};

}  // namespace laneops
