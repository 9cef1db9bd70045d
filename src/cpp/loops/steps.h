// Chains of elementwise kernels. Casts go through hub dtypes, so code grows with the dtypes and not with their pairs.
#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "core/inline_vector.h"
#include "simd/map_kernel.h"

namespace laneops {

class Steps {
 public:
  // No steps yet, on elements of `dtype`.
  explicit Steps(DType dtype) : input_(dtype), output_(dtype) {}

  // Appends `kernel`, which gives elements of `result`.
  Steps& Then(MapKernel kernel, DType result);
  // Appends the steps of a cast, which round at most once.
  Steps& CastTo(DType to);

  DType input() const { return input_; }
  DType output() const { return output_; }
  // The largest element on the way, in bytes.
  size_t widest() const;

  int size() const { return kernels_.size(); }
  bool empty() const { return kernels_.empty(); }
  const MapKernel* begin() const { return kernels_.begin(); }
  const MapKernel* end() const { return kernels_.end(); }

 private:
  void StepToward(DType to);
  void IntegerStepToward(DType to);

  DType input_;
  DType output_;
  InlineVector<MapKernel, 8> kernels_;
};

}  // namespace laneops
