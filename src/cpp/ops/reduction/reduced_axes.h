// The axes that an operator folds, and what follows from them for its operands.
#pragma once

#include <cstdint>

#include "core/view.h"
#include "loops/nest.h"
#include "runtime/check.h"

namespace laneops {

class ReducedAxes {
 public:
  // An empty list means every axis. A tensor of rank 0 counts as having one.
  ReducedAxes(Check& check, const Operand& x, DimSpan axes, bool keeps_dims = true);
  static ReducedAxes One(Check& check, const Operand& x, int64_t axis) { return {check, x, {&axis, 1}}; }
  // `axis` and those after it.
  static ReducedAxes From(Check& check, const Operand& x, int64_t axis);

  AxisSet set() const { return set_; }
  // The axes that come before any reduced one.
  int leading() const;
  // The elements of each result.
  int64_t length() const;
  Dims ResultShape() const;

  // Takes the next output, which has an element for each result.
  const Operand& Output(Check& check, DType fallback, DTypeSet allowed = kAllDTypes) const;
  // Such an output, seen with the shape of the input.
  View Spread(const View& results) const;

  // For results that no order of the arithmetic changes.
  Cut ExactCut() const;
  // For the others. All operands have been taken.
  Cut RoundingCut(const Check& check) const;

 private:
  const Operand& x_;
  AxisSet set_;
  bool keeps_dims_;
};

// The loops over an input and its spread results. With `pairs`, the parts of a complex input are one more axis, along
// which the results move by `result_step` bytes.
Nest NestOf(const View& x, const View& results, bool pairs = false, int64_t result_step = 0);

// The shape that the next output is held to. CANN takes any shape of one element for any other, and its programs pass
// [1] for a result of rank 0.
Dims OrAnyOfOneElement(Check& check, const Dims& shape);

// The dtypes of `dtype`'s kind and the higher ones.
DTypeSet AtLeastOfKind(DType dtype);

// float32, unless that would lose digits of `x` or `out`.
DType AccurateDTypeFor(DType x, DType out);

}  // namespace laneops
