#include "loops/map/map_view.h"

namespace laneops {

MapView::MapView(const View& view) : dtype(view.dtype) {
  for (int axis = 0; axis < view.rank(); ++axis) {
    shape.push_back(view.shape[axis]);
    strides.push_back(view.strides[axis]);
  }
}

MapView& MapView::Slice(int axis, int64_t start, int64_t length) {
  offset += start * strides[axis];
  shape[axis] = length;
  return *this;
}

MapView& MapView::Split(int axis, int64_t inner) {
  shape.insert(axis, shape[axis] / inner);
  shape[axis + 1] = inner;
  strides.insert(axis, shape[axis] > 1 ? strides[axis] * inner : 0);
  return *this;
}

}  // namespace laneops
