// A chain of elementwise kernels of one input each.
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
  Steps& Then(const MapKernel& kernel, DType result);
  // Appends the steps of a cast, which round at most once.
  Steps& CastTo(DType to);

  // False if a kernel was missing or did not fit. Such steps must not run.
  bool is_complete() const { return is_complete_; }
  DType input() const { return input_; }
  DType output() const { return output_; }
  // The largest element on the way, in bytes.
  size_t widest() const;

  int size() const { return kernels_.size(); }
  bool empty() const { return kernels_.empty(); }
  const MapKernel* begin() const { return kernels_.begin(); }
  const MapKernel* end() const { return kernels_.end(); }

 private:
  static constexpr int kCapacity = 8;

  DType input_;
  DType output_;
  bool is_complete_ = true;
  InlineVector<MapKernel, kCapacity> kernels_;
};

}  // namespace laneops
