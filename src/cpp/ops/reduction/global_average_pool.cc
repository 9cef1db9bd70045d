#include "ops/ops.h"
#include "ops/reduction/mean_plan.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanGlobalAveragePool(const Context& context, const Arg& x_arg, const Arg& out_arg) {
  Check check(context, "globalAveragePool");
  const Operand& x = check.Input(x_arg, context.profile->pool);
  check.MinRank(x, context.profile->pool_min_rank);
  if (x.format != Format::kNd && x.format != Format::kNchw && x.format != Format::kNcdhw) {
    check.Fail("{} has format {}; expected ND (2), NCHW (0) or NCDHW (30)", {x.name, static_cast<int>(x.format)});
  }

  Dims shape = x.shape;
  for (int axis = 2; axis < shape.size(); ++axis) shape[axis] = 1;
  const Operand& out = check.Output(out_arg, shape, x.dtype, {x.dtype});
  if (out.format != x.format) {
    check.Fail("{} has format {}; expected {}, that of {}",
               {out.name, static_cast<int>(out.format), static_cast<int>(x.format), x.name});
  }
  return check.Finish([&] { return PlanMeanOver(x, out.BroadcastTo(x.shape), context.threads); });
}

}  // namespace laneops
