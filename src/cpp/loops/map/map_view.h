// A view with room for internal axes.
#pragma once

#include <cstdint>

#include "core/inline_vector.h"
#include "core/view.h"
#include "loops/box_copy.h"

namespace laneops {

// Values that each serve a block of elements are ordinary broadcasting, once the axis is split:
//   x.Slice(axis, 0, blocks * block).Split(axis, block)  and  scales.Slice(axis, 0, blocks).Split(axis, 1)
struct MapView {
  MapView(const View& view);  // NOLINT(google-explicit-constructor)

  // Keeps `length` indices of an axis, from `start` on.
  MapView& Slice(int axis, int64_t start, int64_t length);
  // Makes two axes of one, the second of length `inner`, which divides it. There is room to split each axis once.
  MapView& Split(int axis, int64_t inner);

  DType dtype;
  int64_t offset = 0;  // in elements, from the operand's origin
  InlineVector<int64_t, kMaxAxes> shape;
  InlineVector<int64_t, kMaxAxes> strides;
};

}  // namespace laneops
