// Consecutive rows, columns or elements.
#pragma once

#include <algorithm>
#include <cstddef>

namespace laneops {

struct IndexRange {
  size_t end() const { return first + count; }
  ptrdiff_t OffsetBy(ptrdiff_t stride) const { return static_cast<ptrdiff_t>(first) * stride; }

  // Calls fn(piece) for pieces that are `length` long, but for the last.
  template <class Fn>
  void ForEachPiece(size_t length, Fn fn) const {
    for (size_t done = 0; done < count; done += length) fn(IndexRange{first + done, std::min(length, count - done)});
  }

  size_t first;
  size_t count;
};

}  // namespace laneops
