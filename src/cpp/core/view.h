// The layout of a tensor, apart from its address.
#pragma once

#include <cstdint>
#include <span>

#include "core/dtype.h"
#include "core/inline_vector.h"

namespace laneops {

inline constexpr int kMaxRank = 8;

using Dims = InlineVector<int64_t, kMaxRank>;
using DimSpan = std::span<const int64_t>;

// Element i lies sum(i[k] * strides[k]) elements from the origin, which is element (0, ..., 0).
struct View {
  // Row-major, without gaps but for the padding of packed rows. The product of `shape` must not overflow.
  static View Dense(DType dtype, const Dims& shape);

  int rank() const { return shape.size(); }
  int64_t count() const;

  bool IsContiguous() const;
  // The bytes of a packed tensor whose rows run along its last axis, as uint8. Any other tensor is itself.
  View AsBytes() const;

  // The same elements seen with `target`, a shape that this one broadcasts to.
  View BroadcastTo(const Dims& target) const;
  // A vector seen with `target`, running along `axis`. One of length 1 needs no axis.
  View SpreadAlong(int axis, const Dims& target) const;

  DType dtype = kFloat32;
  Dims shape;
  Dims strides;
};

}  // namespace laneops
