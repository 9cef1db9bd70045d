// Orders and merges the axes of loops over several operands.
#pragma once

#include <cstdint>
#include <utility>

namespace laneops {

// These work on any kind of axis for which ExtentOf(axis) and StrideOf(axis, operand) give references. `starts` has
// each operand's offset to the first element visited.

template <class AnyAxis, class Offset>
void ReverseAxis(AnyAxis& axis, int operands, Offset* starts) {
  for (int operand = 0; operand < operands; ++operand) {
    Offset& stride = StrideOf(axis, operand);
    starts[operand] += stride * static_cast<Offset>(ExtentOf(axis) - 1);
    stride = -stride;
  }
}

// Makes the axes follow the memory of operand `leader`, innermost first and broadcast ones last, and merges those that
// continue each other in every operand.
template <class Axes, class Offset>
void OrderAndMergeAxes(Axes& axes, int operands, int leader, Offset* starts) {
  // Unsigned, so that a stride of 0 ranks last, and as a product may be one step past what phase 1 found to fit.
  const auto stride = [&](int axis, int operand) { return static_cast<uint64_t>(StrideOf(axes[axis], operand)); };
  for (int i = 0; i < axes.size(); ++i) {
    if (StrideOf(axes[i], leader) < 0) ReverseAxis(axes[i], operands, starts);
    for (int j = i; j > 0 && stride(j - 1, leader) - 1 > stride(j, leader) - 1; --j) std::swap(axes[j - 1], axes[j]);
  }
  for (int i = axes.size() - 1; i > 0; --i) {
    auto& extent = ExtentOf(axes[i - 1]);
    int operand = 0;
    while (operand < operands && stride(i, operand) == stride(i - 1, operand) * static_cast<uint64_t>(extent))
      ++operand;
    if (operand < operands) continue;
    extent *= ExtentOf(axes[i]);
    axes.take(i);
  }
}

}  // namespace laneops
