#include "loops/map/map.h"
#include "ops/ops.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanCopy(const Context& context, const Arg& x_arg, const Arg& out_arg) {
  Check check(context, "copy");
  const Operand& x = check.Input(x_arg, context.profile->copy);
  const Dims shape = out_arg.spec != nullptr ? check.Shape(out_arg.name, out_arg.spec->shape) : x.shape;
  const Operand& out = check.Output(out_arg, shape, x.dtype, context.profile->copy);
  check.Broadcasts(x, out.name, out.shape);
  return check.Finish(
      [&] { return PlanMap(x.BroadcastTo(shape), Steps(x.dtype).CastTo(out.dtype), out, context.threads); });
}

}  // namespace laneops
