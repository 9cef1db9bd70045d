#include "core/view.h"

#include <algorithm>

namespace laneops {

View View::Dense(DType dtype, const Dims& shape) {
  View view{.dtype = dtype, .shape = shape, .strides = shape};
  int64_t stride = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    view.strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return view;
}

int64_t View::count() const {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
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
