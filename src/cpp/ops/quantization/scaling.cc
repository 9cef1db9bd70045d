#include "ops/quantization/scaling.h"

#include <algorithm>

#include "core/arithmetic.h"
#include "loops/map/map.h"
#include "ops/quantization/block_map.h"

namespace laneops {
namespace {

// Whether the scales broadcast to `shape`.
bool IsBySlices(const Dims& block, const Dims& shape) {
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (block[axis] != 1 && block[axis] != shape[axis]) return false;
  }
  return true;
}

}  // namespace

Blocking Blocking::Checked(Check& check, const Operand& x, DimSpan size, const Attr& axis) {
  check.MinRank(x, 1);
  const bool is_lone = size.size() == 1;
  const int lone_axis = check.Axis(axis.integer(-1), x.rank());
  if ((!is_lone && std::ssize(size) != x.rank()) || std::ranges::any_of(size, [](int64_t n) { return n < 1; })) {
    check.Fail("blockSize is {}; expected one positive length, or one for each of the {} axes of {}",
               {size, x.rank(), x.name});
  }
  if (!is_lone && axis.present()) check.Fail("axis is given; expected none, since blockSize has every axis");
  Blocking blocking = {.block = x.shape, .counts = x.shape, .vector_axis = -1};
  for (int i = 0; check.ok() && i < x.rank(); ++i) {
    const int64_t length = is_lone ? (i == lone_axis ? size[0] : 1) : size[i];
    blocking.block[i] = std::min(length, std::max<int64_t>(x.shape[i], 1));
    blocking.counts[i] = CeilDiv(x.shape[i], length);
  }
  return blocking;
}

LANEOPS_ONE_COPY Blocking Blocking::Slices(const Dims& shape, int axis) {
  const Dims rows = shape.empty() ? Dims{1} : shape;
  Blocking blocking = {.block = rows, .counts = rows, .vector_axis = axis};
  for (int i = 0; i < rows.size(); ++i) (i == axis ? blocking.block : blocking.counts)[i] = 1;
  return blocking;
}

LANEOPS_ONE_COPY Cut Blocking::cut() const {
  int axes = 0;
  while (axes + 1 < block.size() && block[axes] == 1) ++axes;
  return Cut::Leading(counts, axes);
}

void Blocking::CheckParameters(Check& check, const Operand& scales, const Operand& zero_points) const {
  if (scales.shape != counts) {
    check.Fail("{} has shape {}; expected {}, a scale for each block of {}",
               {scales.name, scales.shape, counts, block});
  }
  const bool may_be_single = !IsPacked(zero_points.dtype);
  if (zero_points.present && zero_points.shape != counts && !(may_be_single && zero_points.count() == 1)) {
    check.Fail("{} has shape {}; expected {}, that of {}{}",
               {zero_points.name, zero_points.shape, counts, scales.name, may_be_single ? ", or one zero point" : ""});
  }
}

LANEOPS_ONE_COPY BlockScaling Blocking::With(const Operand& scales, const Operand& zero_points) const {
  const auto spread = [&](const View& view) {
    if (view.shape == counts) return view;
    return view.SpreadAlong(view.rank() == 1 ? vector_axis : -1, counts);
  };
  return {spread(scales), zero_points.present ? std::optional(spread(zero_points)) : std::nullopt, block};
}

CheckedScaling::CheckedScaling(Check& check, const Operand& x, const Attr& axis, const Attr& block_size,
                               bool cann_shapes)
    : scales(check.Input()),
      zero_points(check.Input(block_size.present() ? kAllDTypes : kPlainDTypes)),
      x_(x),
      has_blocks_(block_size.present()) {
  if (!has_blocks_) {
    CheckVectors(check, axis, cann_shapes);
    return;
  }
  blocking_ = Blocking::Checked(check, x, block_size.integers(), axis);
  blocking_.CheckParameters(check, scales, zero_points);
}

void CheckedScaling::CheckVectors(Check& check, const Attr& axis, bool cann_shapes) {
  if (scales.rank() > 1 || (cann_shapes && scales.rank() == 0)) {
    check.Fail("{} has shape {}; expected rank 1{}",
               {scales.name, scales.shape, cann_shapes ? "" : ", or a blockSize"});
  }
  const bool is_single = !cann_shapes && zero_points.rank() <= 1 && zero_points.count() == 1;
  if (zero_points.present && zero_points.shape != scales.shape && !is_single) {
    check.Fail("{} has shape {}; expected {}, that of {}{}", {zero_points.name, zero_points.shape, scales.shape,
                                                              scales.name, cann_shapes ? "" : ", or one zero point"});
  }
  int along = -1;
  if (check.ok() && scales.count() != 1) {
    if (!axis.present()) {
      check.Fail("axis is missing; expected one, since {} has length {}", {scales.name, scales.count()});
    }
    along = check.Axis(axis.integer(), x_.rank());
    if (check.ok() && scales.count() != x_.shape[along]) {
      check.Fail("{} has length {}; expected 1 or {}, the length of axis {} of {}",
                 {scales.name, scales.count(), x_.shape[along], along, x_.name});
    }
  }
  blocking_ = Blocking::Slices(x_.shape, along);
}

Planned CheckedScaling::Finish(Check& check, const Operand& out, FunctionRef<Formula()> formula) const {
  const int axis = std::max(blocking_.vector_axis, 0);
  return check.Finish(has_blocks_ ? blocking_.cut() : Cut::Elementwise(x_.shape).Align(1, axis).Align(2, axis), [&] {
    return PlanScaling(x_, blocking_.With(scales, zero_points), formula(), out, check.threads());
  });
}

PlanPtr PlanScaling(const View& x, const BlockScaling& scaling, const Formula& formula, const View& out, int threads) {
  const View rows = WithRow(x);
  const View result = WithRow(out);
  const bool is_packed =
      IsPacked(x.dtype) || IsPacked(out.dtype) || (scaling.zero_points && IsPacked(scaling.zero_points->dtype));
  if (is_packed || !IsBySlices(scaling.block, rows.shape)) return PlanBlockMap(rows, scaling, formula, result, threads);

  const MapOperand inputs[] = {MapOperand::ReadAs(0, rows, formula.input),
                               MapOperand::ReadAs(1, scaling.scales, kFloat32),
                               scaling.zero_points ? MapOperand::ReadAs(2, *scaling.zero_points, kFloat32)
                                                   : MapOperand::Literal(kFloat32, formula.default_zero_point)};
  return PlanMap(inputs, formula.kernel, {3, result, Steps(formula.finish).CastTo(out.dtype)}, threads);
}

}  // namespace laneops
