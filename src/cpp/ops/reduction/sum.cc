#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/sum_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

// aclnnReduceSum casts each element to the result's dtype, of whatever kind, before it sums.
enum { kAxis, kKeepDims, kDType, kCastsFirst };

DType SumDTypeOf(DType dtype) {
  if (KindOf(dtype) >= Kind::kFloat) return FloatingResultOf(dtype);
  return dtype == kUint64 ? kUint64 : kInt64;
}

Planned PlanSum(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes(check, x, call.attr(kAxis).integers(), call.attr(kKeepDims).flag());
  const bool casts_first = call.attr(kCastsFirst).flag();
  const Operand& out = axes.Output(check, SumDTypeOf(x.dtype), casts_first ? kAllDTypes : AtLeastOfKind(x.dtype));
  if (check.on_chip() && x.empty()) check.DTypeIn("the sum of an empty tensor", out.dtype, kRealDTypes);

  // Integers that wrap early or late have the same sum.
  const bool only_wraps = KindOf(x.dtype) <= Kind::kInteger && KindOf(out.dtype) == Kind::kInteger;
  const DType terms = casts_first && !only_wraps ? out.dtype : x.dtype;
  return check.Finish(axes.RoundingCut(check),
                      [&] { return PlanSumOver(x, terms, axes.Spread(out), check.threads()); });
}

constexpr ChipDTypes kDTypes = ChipDTypes(kPlainDTypes, cann::kNumbers).PlusBFloat16();
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("out", kDTypes)};
constexpr AttrParam kAttrs[] = {attr::Integers("axis"), attr::Flag("keepDims"), attr::ResultDType(),
                                attr::Flag("castsFirst").COnly()};

}  // namespace

constinit const OpDef kSum = {"sum", kTensors, kAttrs, PlanSum};

}  // namespace laneops
