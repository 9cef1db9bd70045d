#include <algorithm>
#include <array>

#include "ops/ops.h"
#include "ops/reduction/mean_plan.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanMean(const Context& context, const Arg& x_arg, const MeanOptions& options, const Arg& out_arg) {
  Check check(context, "mean");
  const Operand& x = check.Input(x_arg, context.profile->mean);

  std::array<bool, kMaxRank> reduced = {};
  reduced.fill(options.axes.empty());
  for (const int64_t given : options.axes) {
    const int axis = check.Axis(given, std::max(x.rank(), 1));
    if (reduced[axis]) check.Fail("axis {} is given twice in {}; expected each once", {axis, options.axes});
    reduced[axis] = true;
  }
  Dims shape;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (!reduced[axis] || options.keep_dims) shape.push_back(reduced[axis] ? 1 : x.shape[axis]);
  }
  // CANN's programs pass [1] for a result of rank 0, and CANN takes any shape of one element for any other.
  const auto is_one = [](int64_t extent) { return extent == 1; };
  if (!context.infer_outputs && out_arg.spec != nullptr && std::ranges::all_of(shape, is_one) &&
      std::ranges::all_of(out_arg.spec->shape, is_one)) {
    shape = check.Shape(out_arg.name, out_arg.spec->shape);
  }

  const DTypeSet results = context.profile->mean - kIntegers - DTypeSet{kBool};
  const Operand& out = check.Output(out_arg, shape, FloatingResultOf(x.dtype), results);
  check.KeepsComplex(x, out);
  if (const auto dtype = options.intermediate) {
    const DTypeSet between = results - (IsComplex(x.dtype) ? kFloats | kFloat8s : DTypeSet()) -
                             (IsComplex(out.dtype) ? DTypeSet() : kComplexes);
    if (!between.Has(*dtype)) check.Fail("dtype is {}; expected {}", {*dtype, between});
  }

  return check.Finish([&] {
    View spread = {.dtype = out.dtype, .shape = x.shape, .strides = {}};
    for (int axis = 0, out_axis = 0; axis < x.rank(); ++axis) {
      spread.strides.push_back(reduced[axis] || x.shape[axis] == 1 ? 0 : out.strides[out_axis]);
      if (!reduced[axis] || options.keep_dims) ++out_axis;
    }
    return PlanMeanOver(x, spread, context.threads);
  });
}

}  // namespace laneops
