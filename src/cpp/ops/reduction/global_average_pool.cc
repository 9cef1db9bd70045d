#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/sum_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

Planned PlanGlobalAveragePool(Check& check, const Call& /*call*/) {
  const Operand& x = check.Input();
  check.MinRank(x, check.on_chip() ? 4 : 3);
  if (x.format != Format::kNd && x.format != Format::kNchw && x.format != Format::kNcdhw) {
    check.Fail("{} has format {}; expected ND (2), NCHW (0) or NCDHW (30)", {x.name, static_cast<int>(x.format)});
  }

  const ReducedAxes axes = ReducedAxes::From(check, x, 2);
  const Operand& out = check.Output(axes.ResultShape(), x.dtype, {x.dtype});
  if (out.format != x.format) {
    check.Fail("{} has format {}; expected {}, that of {}",
               {out.name, static_cast<int>(out.format), static_cast<int>(x.format), x.name});
  }
  return check.Finish(axes.RoundingCut(check), [&] { return PlanMeanOver(x, axes.Spread(out), check.threads()); });
}

constexpr ChipDTypes kDTypes = ChipDTypes(kFloats, cann::kFloatsAndDouble).PlusBFloat16();
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("out", kDTypes)};

}  // namespace

constinit const OpDef kGlobalAveragePool = {"globalAveragePool", kTensors, {}, PlanGlobalAveragePool};

}  // namespace laneops
