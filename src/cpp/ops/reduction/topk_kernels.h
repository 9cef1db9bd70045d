#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "ops/reduction/key_order.h"
#include "ops/reduction/shortlist.h"

namespace laneops {

// Where some rows and their results lie. Strides are in bytes.
struct TopKPlaces {
  enum Operand : uint8_t { kX, kValues, kIndices, kOperands };

  size_t k;
  size_t value_size;
  size_t index_size;
  std::byte* first[kOperands];
  ptrdiff_t along[kOperands];
  ptrdiff_t across[kOperands];
};

// `in` has a KeyDTypeOf. The values are copied from the input itself: a rank stands for both zeros, or for every NaN.
struct TopKKernels {
  static constexpr int64_t kMostSideBySide = 64;

  struct OfWidth {
    // Offers those of `count` elements that can be among the best, as those from `first_index` on. `count` is at most
    // FoldBlock::kMaxPackedElements.
    void (*search)(const void* in, size_t count, int64_t first_index, const KeyOrder& order, Shortlist& list);
    // Writes the results of `rows` rows, given as the columns of a dense matrix. k is at most kMostSideBySide.
    void (*side_by_side)(const void* in, size_t length, size_t rows, const KeyOrder& order, const TopKPlaces& places);
  };

  static const TopKKernels& Get();
  static const OfWidth& Of(DType dtype) { return SizeOf(dtype) == sizeof(int64_t) ? Get().wide : Get().narrow; }

  OfWidth narrow;
  OfWidth wide;
  void (*write)(Shortlist* lists, size_t rows, const TopKPlaces& places);
};

}  // namespace laneops
