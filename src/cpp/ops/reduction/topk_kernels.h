#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "ops/reduction/key_order.h"
#include "ops/reduction/shortlist.h"

namespace laneops {

struct TopKKernels {
  // Offers those of `count` elements that can be among the best, as those from `first_index` on. `count` is at most
  // FoldBlock::kMaxPackedElements.
  using Search = void (*)(const void* in, size_t count, int64_t first_index, const KeyOrder& order, Shortlist& list);

  static const TopKKernels& Get();
  // `dtype` is a KeyDTypeOf.
  static Search SearchOf(DType dtype) { return SizeOf(dtype) == sizeof(int64_t) ? Get().wide : Get().narrow; }

  Search narrow;
  Search wide;
};

}  // namespace laneops
