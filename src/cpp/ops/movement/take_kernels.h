#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/move_kernels.h"

namespace laneops {

// The axis that indices point into.
struct IndexedAxis {
  int64_t length;
  ptrdiff_t stride;  // in bytes
  bool counts_back;  // whether a negative index counts from the end
};

struct TakeKernels {
  static const TakeKernels& Get();

  // Turn indices into byte offsets, and say whether all were in range.
  using Locate = bool (*)(const std::byte* indices, size_t count, const IndexedAxis& axis, ptrdiff_t* offsets);
  Locate locate_int32;  // for an axis whose length is an int32 too
  Locate locate_int64;

  // Item i of `axis` comes from offsets[i * step] bytes further on.
  void (*gather)(const std::byte* from, std::byte* to, size_t size, const MoveAxis& axis, const ptrdiff_t* offsets,
                 ptrdiff_t step);
};

}  // namespace laneops
