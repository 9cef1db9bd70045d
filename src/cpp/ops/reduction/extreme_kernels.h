// Maxima and minima, and where they are. They are found among keys: integers that are in the order of the elements,
// so that one kernel of each width serves every dtype and both directions, exactly.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/reduce/fold.h"
#include "ops/reduction/key_order.h"

namespace laneops {

// Keys, ranks and indices have the width of the elements, and their arrays are planes. A rank is a key, except that
// both zeros have one rank, and so have all NaNs.
struct ExtremeKernels {
  struct OfValues {
    void (*top_keys)(const void* in, const FoldBlock& block, const KeyOrder& order, void* keys);
    Fold keys;
    // In place, as is keys_to_ranks.
    void (*keys_to_values)(void* keys, size_t count, const KeyOrder& order);
  };
  struct OfWidth : OfValues {
    void (*keys_to_ranks)(void* keys, size_t count, const KeyOrder& order);
    // `first_index` plus the depth of the first element that has each top rank.
    void (*locate)(const void* in, const FoldBlock& block, const KeyOrder& order, const void* ranks,
                   int64_t first_index, void* indices);
    Fold ranks_and_indices;
  };

  static const ExtremeKernels& Get();
  static const OfWidth& Of(DType dtype) { return SizeOf(dtype) == sizeof(int64_t) ? Get().wide : Get().narrow; }

  OfValues bytes;
  OfWidth narrow;
  OfWidth wide;
};

}  // namespace laneops
