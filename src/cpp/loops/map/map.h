// Elementwise operators: one pass over cache-sized tiles, whatever the dtypes and strides.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>

#include "loops/map/map_view.h"
#include "loops/steps.h"
#include "runtime/plan.h"

namespace laneops {

struct MapOperand {
  static constexpr int kLiteralSlot = -1;
  using LiteralBytes = std::array<std::byte, 16>;

  // An input that the kernel reads as `dtype`.
  static MapOperand ReadAs(int slot, const MapView& view, DType dtype);
  // An output for which the kernel gives `dtype`.
  static MapOperand WrittenFrom(int slot, const MapView& view, DType dtype);
  // An input that is one number, known in phase 1. T is how `dtype` is stored.
  template <class T>
  static MapOperand Literal(DType dtype, const T& value) {
    MapOperand operand = ReadAs(kLiteralSlot, View::Dense(dtype, {}), dtype);
    std::memcpy(operand.literal.data(), &value, sizeof(value));
    return operand;
  }

  int slot;  // among the plan's origins
  MapView view;
  Steps steps;  // from an input to the kernel, or from the kernel to the output
  LiteralBytes literal = {};
};

// In both forms the inputs broadcast to the shape of the output, which is not empty, and any of them may be the output
// itself. A missing kernel or incomplete steps give a plan that refuses the call.

// out = steps(x). Without steps, bits are copied.
PlanPtr PlanMap(int x_slot, const MapView& x, const Steps& steps, int out_slot, const MapView& out, int threads);

// out = kernel(inputs...).
PlanPtr PlanMap(std::span<const MapOperand> inputs, const MapKernel& kernel, const MapOperand& out, int threads);

}  // namespace laneops
