#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/sum_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

// aclnnMean's `dtype` may differ from that of `out`. It is checked, but the result is rounded only once.
enum { kAxis, kKeepDims, kIntermediate };

constexpr ChipDTypes kResults =
    ChipDTypes(kFloats | kFloat8s | kComplexes, cann::kFloatsAndDouble | kComplexes).PlusBFloat16();

Planned PlanMean(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes(check, x, call.attr(kAxis).integers(), call.attr(kKeepDims).flag());
  const Operand& out = axes.Output(check, FloatingResultOf(x.dtype));
  check.KeepsComplex(x, out);
  if (const Attr& between = call.attr(kIntermediate); between.present()) {
    const DTypeSet allowed = kResults[check.chip()] - (IsComplex(x.dtype) ? kFloats | kFloat8s : DTypeSet()) -
                             (IsComplex(out.dtype) ? DTypeSet() : kComplexes);
    if (!allowed.Has(between.dtype())) check.Fail("dtype is {}; expected {}", {between.dtype(), allowed});
  }
  return check.Finish(axes.RoundingCut(check), [&] { return PlanMeanOver(x, axes.Spread(out), check.threads()); });
}

constexpr TensorParam kTensors[] = {In("x", kMeanInputs), Out("out", kResults)};
constexpr AttrParam kAttrs[] = {attr::Integers("axis"), attr::Flag("keepDims"), attr::AnyDType("dtype").COnly(),
                                attr::ResultDType()};

}  // namespace

constinit const OpDef kMean = {"mean", kTensors, kAttrs, PlanMean};

}  // namespace laneops
