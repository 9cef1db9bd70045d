#include "core/view.h"

#include <algorithm>

#include "core/arithmetic.h"

namespace laneops {

View View::Dense(DType dtype, const Dims& shape) {
  View view{.dtype = dtype, .shape = shape, .strides = shape};
  int64_t stride = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    view.strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
    stride += -stride & (ElementsPerByte(dtype) - 1);
  }
  return view;
}

int64_t View::count() const {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

bool View::IsContiguous() const {
  const View dense = Dense(dtype, shape);
  for (int axis = 0; axis < rank(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != dense.strides[axis]) return count() == 0;
  }
  return true;
}

View View::AsBytes() const {
  if (!IsPacked(dtype)) return *this;
  View bytes = {.dtype = kUint8, .shape = shape, .strides = strides};
  if (rank() == 0) return bytes;
  const int64_t per_byte = ElementsPerByte(dtype);
  for (int64_t& stride : bytes.strides) stride /= per_byte;
  bytes.shape.back() = CeilDiv(shape.back(), per_byte);
  bytes.strides.back() = bytes.shape.back() > 1 ? 1 : 0;
  return bytes;
}

View View::BroadcastTo(const Dims& target) const {
  View view{.dtype = dtype, .shape = target, .strides = {}};
  for (int axis = rank() - target.size(); axis < rank(); ++axis) {
    view.strides.push_back(axis < 0 || shape[axis] == 1 ? 0 : strides[axis]);
  }
  return view;
}

View View::SpreadAlong(int axis, const Dims& target) const {
  View view{.dtype = dtype, .shape = target, .strides = {}};
  for (int i = 0; i < target.size(); ++i) view.strides.push_back(i == axis && shape[0] != 1 ? strides[0] : 0);
  return view;
}

}  // namespace laneops
