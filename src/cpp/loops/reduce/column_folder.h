// Folds columns of any width by way of a kernel for whole vectors of them, so that this part exists once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/reduce/fold.h"

namespace laneops {

// Widths and strides are in elements.
struct ColumnFolder {
  // `op` is handed to `whole_columns`.
  void Fold(const void* op, const std::byte* in, const FoldBlock& block, std::byte* out) const;

  size_t lanes;
  size_t in_size;
  size_t size;  // of a result
  uint64_t identity;
  void (*whole_columns)(const void* op, const void* in, size_t depth, size_t width, ptrdiff_t stride, void* out);
  // Copies each row into a vector of its own.
  void (*pad_rows)(const void* in, size_t rows, size_t width, ptrdiff_t stride, void* padded);
  void (*merge)(const void* more, size_t count, void* totals);
};

}  // namespace laneops
