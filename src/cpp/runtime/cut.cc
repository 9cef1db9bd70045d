#include "runtime/cut.h"

#include <algorithm>

namespace laneops {

Cut Cut::Elementwise(const Dims& shape) {
  Cut cut;
  cut.shape_ = shape;
  cut.is_elementwise_ = true;
  return cut;
}

Cut Cut::Leading(const Dims& shape, int axes) {
  Cut cut;
  for (int axis = 0; axis < std::min(axes, shape.size()); ++axis) cut.shape_.push_back(shape[axis]);
  return cut;
}

Cut& Cut::Align(int slot, int first_axis) {
  alignments_.push_back({slot, first_axis});
  return *this;
}

Cut& Cut::AtLeast(int64_t least_iterations) {
  least_iterations_ = least_iterations;
  return *this;
}

Cut& Cut::ContiguousPieces(int64_t least_iterations) {
  needs_contiguous_ = true;
  return AtLeast(least_iterations);
}

int Cut::FirstAxis(int slot, int rank) const {
  for (const Alignment& alignment : alignments_) {
    if (alignment.slot == slot) return alignment.first_axis;
  }
  return is_elementwise_ ? shape_.size() - rank : 0;
}

}  // namespace laneops
