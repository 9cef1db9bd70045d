#include "loops/steps.h"

#include <algorithm>

#include "loops/cast_steps.h"

namespace laneops {

Steps& Steps::Then(const MapKernel& kernel, DType result) {
  is_complete_ = is_complete_ && kernel.exists() && size() < kCapacity;
  if (is_complete_) kernels_.push_back(kernel);
  output_ = result;
  return *this;
}

Steps& Steps::CastTo(DType to) {
  while (is_complete_ && !CastKeepsBits(output_, to)) {
    const CastStep step = FirstCastStep(output_, to);
    Then(step.kernel, step.result);
  }
  output_ = to;
  return *this;
}

size_t Steps::widest() const {
  size_t widest = SizeOf(input_);
  for (const MapKernel& kernel : kernels_) widest = std::max<size_t>(widest, kernel.out_size);
  return widest;
}

}  // namespace laneops
