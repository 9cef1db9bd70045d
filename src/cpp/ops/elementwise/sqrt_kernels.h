#pragma once

#include "simd/map_kernel.h"

namespace laneops {

// Each keeps its dtype.
struct SqrtKernels {
  static const SqrtKernels& Get();

  MapKernel float16;
  MapKernel bfloat16;
  MapKernel float32;
  MapKernel float64;
  MapKernel complex64;
  MapKernel complex128;
};

}  // namespace laneops
