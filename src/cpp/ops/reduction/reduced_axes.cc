#include "ops/reduction/reduced_axes.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/arithmetic.h"

namespace laneops {
namespace {

// Whether the axes from `first` on are contiguous, and the others lie outside them in memory.
bool HasDenseSlabs(const View& view, int first) {
  Checked slab = 1;
  for (int axis = view.rank() - 1; axis >= 0; --axis) {
    const int64_t stride = view.strides[axis];
    if (view.shape[axis] <= 1) continue;
    if (axis >= first ? stride != slab.value() : stride != 0 && std::abs(stride) < slab.value()) return false;
    if (axis >= first) slab *= view.shape[axis];
  }
  return true;
}

bool HasOneElement(const Dims& shape) {
  return std::ranges::all_of(shape, [](int64_t extent) { return extent == 1; });
}

}  // namespace

LANEOPS_ONE_COPY ReducedAxes::ReducedAxes(Check& check, const Operand& x, DimSpan axes, bool keeps_dims)
    : x_(x), set_(axes.empty() ? kAllAxes : 0), keeps_dims_(keeps_dims) {
  for (const int64_t given : axes) {
    const int axis = check.Axis(given, std::max(x.rank(), 1));
    if (Contains(set_, axis)) check.Fail("axis {} is given twice in {}; expected each once", {axis, axes});
    set_ |= AxisSet{1} << axis;
  }
}

LANEOPS_ONE_COPY ReducedAxes ReducedAxes::From(Check& check, const Operand& x, int64_t axis) {
  ReducedAxes axes = One(check, x, axis);
  axes.set_ = ~(axes.set_ - 1);
  return axes;
}

int ReducedAxes::leading() const { return std::countr_zero(set_); }

LANEOPS_ONE_COPY int64_t ReducedAxes::length() const {
  Checked length = 1;
  for (int axis = 0; axis < x_.rank(); ++axis) {
    if (!Contains(set_, axis)) continue;
    if (x_.shape[axis] == 0) return 0;
    length *= x_.shape[axis];
  }
  return length.value();
}

LANEOPS_ONE_COPY Dims ReducedAxes::ResultShape() const {
  Dims shape;
  for (int axis = 0; axis < x_.rank(); ++axis) {
    if (!Contains(set_, axis) || keeps_dims_) shape.push_back(Contains(set_, axis) ? 1 : x_.shape[axis]);
  }
  return shape;
}

LANEOPS_ONE_COPY const Operand& ReducedAxes::Output(Check& check, DType fallback, DTypeSet allowed) const {
  return check.Output(OrAnyOfOneElement(check, ResultShape()), fallback, allowed);
}

LANEOPS_ONE_COPY View ReducedAxes::Spread(const View& results) const {
  View spread = {.dtype = results.dtype, .shape = x_.shape, .strides = {}};
  for (int axis = 0, own_axis = 0; axis < x_.rank(); ++axis) {
    const bool is_reduced = Contains(set_, axis);
    spread.strides.push_back(is_reduced || x_.shape[axis] == 1 ? 0 : results.strides[own_axis]);
    if (!is_reduced || keeps_dims_) ++own_axis;
  }
  return spread;
}

LANEOPS_ONE_COPY Cut ReducedAxes::ExactCut() const { return Cut::Leading(x_.shape, leading()); }

// The order of the arithmetic follows the layout of one slab, which a contiguous copy of a piece must not change.
LANEOPS_ONE_COPY Cut ReducedAxes::RoundingCut(const Check& check) const {
  Cut cut = ExactCut();
  for (const Operand& operand : check.operands()) {
    if (!HasDenseSlabs(operand, &operand == &x_ || operand.is_output ? leading() : 0)) cut.ContiguousPieces(1);
  }
  return cut;
}

LANEOPS_ONE_COPY Nest NestOf(const View& x, const View& results, bool pairs, int64_t result_step) {
  Nest nest({&x, &results}, 0);
  if (pairs) {
    nest.axes.insert(0, {.extent = 2, .tile = 1, .strides = {BitsOf(RealOf(x.dtype)) / 8, result_step}});
    nest.FollowMemoryOf(0);
  }
  return nest;
}

LANEOPS_ONE_COPY Dims OrAnyOfOneElement(Check& check, const Dims& shape) {
  if (check.context().infer_outputs || !HasOneElement(shape)) return shape;
  const Dims given = check.NextShape(shape);
  return HasOneElement(given) ? given : shape;
}

DTypeSet AtLeastOfKind(DType dtype) {
  constexpr DTypeSet kFloating = kFloats | kFloat8s | kComplexes;
  constexpr DTypeSet kSets[] = {kPlainDTypes, kIntegers | kFloating, kFloating, kComplexes};
  return kSets[static_cast<int>(KindOf(dtype))];
}

DType AccurateDTypeFor(DType x, DType out) {
  constexpr DTypeSet kBeyondFloat32 = {kInt32, kUint32, kInt64, kUint64, kFloat64, kComplex128};
  return ComputeDType(false, kBeyondFloat32.Has(x) || kBeyondFloat32.Has(out));
}

}  // namespace laneops
