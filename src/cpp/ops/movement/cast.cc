#include "loops/map/map.h"
#include "ops/ops.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanCast(const Context& context, const Arg& x_arg, const Arg& out_arg) {
  Check check(context, "cast");
  const Operand& x = check.Input(x_arg, context.profile->cast);
  const Operand& out = check.Output(out_arg, x.shape, x.dtype, context.profile->cast);
  return check.Finish([&] { return PlanMap(x, Steps(x.dtype).CastTo(out.dtype), out, context.threads); });
}

}  // namespace laneops
