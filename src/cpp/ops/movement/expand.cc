#include "loops/map/map.h"
#include "ops/ops.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanExpand(const Context& context, const Arg& x_arg, std::optional<DimSpan> size, const Arg& out_arg) {
  Check check(context, "expand");
  const Operand& x = check.Input(x_arg, context.profile->expand);
  if (!size) check.FailNull("size");

  Dims shape = check.Shape("size", size.value_or(DimSpan()));
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] >= 0) continue;
    const int x_axis = axis - (shape.size() - x.rank());
    if (!context.profile->expand_takes_minus_one) {
      check.Fail("size is {}; expected no negative entry on {}", {*size, context.profile->name});
    } else if (shape[axis] != -1 || x_axis < 0) {
      check.Fail("size is {}; expected no negative entry but -1, for a dimension that {} of shape {} has",
                 {*size, x.name, x.shape});
    } else {
      shape[axis] = x.shape[x_axis];
    }
  }
  check.Broadcasts(x, "size", shape);

  const Operand& out = check.Output(out_arg, shape, x.dtype, {x.dtype});
  return check.Finish([&] { return PlanMap(x.BroadcastTo(shape), Steps(x.dtype), out, context.threads); });
}

}  // namespace laneops
