// The reverse of a fold: each element of a block meets the numbers that stand for its row or column.
#pragma once

#include "core/dtype.h"
#include "loops/reduce/fold.h"

namespace laneops {

// `a` and `b` have an element for each result of the block, and need no padding. `out` is dense, and may be `in`.
using SpreadKernel = void (*)(const void* in, const FoldBlock& block, const void* a, const void* b, void* out);

// The same, and then times `weight` and plus `bias`, which have an element for each of a row's. The block is of rows of
// at least kLeastAffineRow elements.
using AffineKernel = void (*)(const void* in, const FoldBlock& block, const void* a, const void* b, const void* weight,
                              const void* bias, void* out);
inline constexpr size_t kLeastAffineRow = 16;

struct SpreadKernels {
  struct OfType {
    SpreadKernel add;           // x + a
    SpreadKernel multiply;      // x * a
    SpreadKernel divide;        // x / a
    SpreadKernel multiply_add;  // x * a + b
    // Null in WebAssembly, where the pass that they save is not worth their download.
    AffineKernel multiply_and_weigh;  // x * a * weight
    AffineKernel affine;              // (x * a + b) * weight + bias
  };

  static const SpreadKernels& Get();
  static const OfType& Of(DType dtype) { return dtype == kFloat64 ? Get().float64 : Get().float32; }

  OfType float32;
  OfType float64;
};

}  // namespace laneops
