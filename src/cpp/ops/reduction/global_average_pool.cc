#include "ops/reduction/family.h"
#include "ops/reduction/mean_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

Planned PlanGlobalAveragePool(Check& check, const Call& /*call*/) {
  const Operand& x = check.Input();
  check.MinRank(x, check.on_chip() ? 4 : 3);
  if (x.format != Format::kNd && x.format != Format::kNchw && x.format != Format::kNcdhw) {
    check.Fail("{} has format {}; expected ND (2), NCHW (0) or NCDHW (30)", {x.name, static_cast<int>(x.format)});
  }

  Dims shape = x.shape;
  for (int axis = 2; axis < shape.size(); ++axis) shape[axis] = 1;
  const Operand& out = check.Output(shape, x.dtype, {x.dtype});
  if (out.format != x.format) {
    check.Fail("{} has format {}; expected {}, that of {}",
               {out.name, static_cast<int>(out.format), static_cast<int>(x.format), x.name});
  }
  return check.Finish(Cut::Leading(x.shape, 2).ContiguousPieces(17),
                      [&] { return PlanMeanOver(x, out.BroadcastTo(x.shape), check.threads()); });
}

constexpr ChipDTypes kDTypes = ChipDTypes(kFloats, cann::kFloatsAndDouble).PlusBFloat16();
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("out", kDTypes)};

}  // namespace

constinit const OpDef kGlobalAveragePool = {"globalAveragePool", kTensors, {}, PlanGlobalAveragePool};

}  // namespace laneops
