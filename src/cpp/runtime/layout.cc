#include "runtime/layout.h"

#include <algorithm>
#include <cstdlib>

#include "core/arithmetic.h"

namespace laneops {
namespace {

// Returns whether the tensor is sound and has elements.
bool SetStrides(Check& check, Operand& operand, const TensorSpec& spec) {
  // A 0 does not excuse the other dimensions: their products are still strides and loop counts.
  Checked count = 1;
  bool empty = false;
  operand.strides = operand.shape;
  for (int axis = operand.rank() - 1; axis >= 0; --axis) {
    const int64_t extent = operand.shape[axis];
    if (extent < 0) {
      check.Fail("{} has shape {}; expected no negative dimension", {operand.name, spec.shape});
      return false;
    }
    empty |= extent == 0;
    operand.strides[axis] = extent <= 1 ? 0 : (spec.strides != nullptr ? spec.strides[axis] : count.value());
    count *= std::max<int64_t>(extent, 1);
    if (axis == operand.rank() - 1) count += -count.value() & (ElementsPerByte(spec.dtype) - 1);
  }
  if ((count * static_cast<int64_t>(SizeOf(spec.dtype))).overflowed()) {
    check.Fail("{} has shape {}, whose size overflows int64; expected a smaller one", {operand.name, spec.shape});
  }
  if (empty) std::fill(operand.strides.begin(), operand.strides.end(), 0);
  return check.ok() && !empty;
}

void Locate(Check& check, Operand& operand, const TensorSpec& spec) {
  Checked first = spec.offset;
  Checked last = spec.offset;
  for (int axis = 0; axis < operand.rank(); ++axis) {
    const int64_t stride = operand.strides[axis];
    (stride < 0 ? first : last) += Checked(stride) * (operand.shape[axis] - 1);
  }
  const auto size = static_cast<int64_t>(SizeOf(operand.dtype));
  const Checked first_byte = first * size;
  const Checked end_byte = (last + 1) * size;
  if ((end_byte + first_byte * -1).overflowed()) {
    return check.Fail("{} has strides {} and offset {}, whose reach overflows int64; expected smaller ones",
                      {operand.name, operand.strides, spec.offset});
  }
  if (spec.storage != TensorSpec::kUnknownStorage && (first.value() < 0 || last.value() >= spec.storage)) {
    return check.Fail(
        "{} of shape {} reaches from element {} to {}; expected it to stay inside its storage of {} elements",
        {operand.name, operand.shape, first.value(), last.value(), spec.storage});
  }
  operand.origin_byte = spec.offset * size;
  operand.first_byte = first_byte.value();
  operand.end_byte = end_byte.value();
}

// Turns the range, which Locate has counted in elements, into bytes.
void LocatePacked(Check& check, Operand& operand, bool any_axis) {
  const int64_t per_byte = ElementsPerByte(operand.dtype);
  const int64_t* const unit = std::find(operand.strides.begin(), operand.strides.end(), 1);
  const bool is_transposed = any_axis && unit != operand.strides.end();
  const int row = is_transposed ? static_cast<int>(unit - operand.strides.begin()) : operand.rank() - 1;
  bool is_sound = operand.origin_byte % per_byte == 0;
  for (int axis = 0; axis < operand.rank(); ++axis) {
    const int64_t stride = operand.strides[axis];
    is_sound &= axis == row ? stride == 1 || operand.shape[axis] == 1 : stride % per_byte == 0;
  }
  if (!is_sound) {
    return check.Fail("{} is {} with strides {} and offset {}; expected dense rows that each start on a byte",
                      {operand.name, operand.dtype, operand.strides, operand.origin_byte});
  }
  operand.end_byte = (operand.first_byte / per_byte) + CeilDiv(operand.span(), per_byte);
  operand.first_byte /= per_byte;
  operand.origin_byte /= per_byte;
}

void NoSelfOverlap(Check& check, const Operand& operand) {
  for (int axis = 0; axis < operand.rank(); ++axis) {
    if (operand.shape[axis] == 1) continue;
    const int64_t stride = std::abs(operand.strides[axis]);
    int64_t inner_span = 0;
    for (int other = 0; other < operand.rank(); ++other) {
      const int64_t other_stride = std::abs(operand.strides[other]);
      if (other != axis && other_stride <= stride) inner_span += other_stride * (operand.shape[other] - 1);
    }
    if (stride <= inner_span) {
      return check.Fail(
          "{} of shape {} and strides {} overlaps itself; expected each stride to exceed the span of the smaller",
          {operand.name, operand.shape, operand.strides});
    }
  }
}

}  // namespace

void LayOut(Check& check, Operand& operand, const TensorSpec& spec, bool any_packed_axis) {
  if (!SetStrides(check, operand, spec)) return;
  Locate(check, operand, spec);
  if (check.ok() && IsPacked(operand.dtype)) LocatePacked(check, operand, any_packed_axis);
  if (check.ok() && operand.is_output && spec.strides != nullptr) NoSelfOverlap(check, operand);
}

}  // namespace laneops
