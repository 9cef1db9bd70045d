// The one door to vector code: tables of functions for the best SIMD target of this CPU.
#pragma once

#include "kernels/convert.h"
#include "kernels/linalg/linalg.h"
#include "kernels/move.h"
#include "kernels/quantize.h"
#include "kernels/reduce.h"
#include "kernels/sqrt.h"

namespace laneops {

struct KernelTable {
  const char* target;  // Highway's name for it
  const ConvertKernels& convert;
  const LinalgKernels& linalg;
  const MoveKernels& move;
  const QuantizeKernels& quantize;
  const ReduceKernels& reduce;
  const SqrtKernels& sqrt;
};

// Natively, LANEOPS_TARGET in the environment caps the target.
const KernelTable& Kernels();

}  // namespace laneops
