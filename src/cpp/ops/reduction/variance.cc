#include <algorithm>
#include <cmath>

#include "ops/reduction/family.h"
#include "ops/reduction/moment_plans.h"
#include "ops/reduction/reduced_axes.h"
#include "runtime/check.h"

namespace laneops {
namespace {

// With no degree of freedom left, CANN gives infinity even for several equal elements, where NumPy gives NaN.
enum { kAxis, kKeepDims, kCorrection, kPrefersInfinity };

Planned PlanVariance(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes(check, x, call.attr(kAxis).integers(), call.attr(kKeepDims).flag());
  const double correction = call.attr(kCorrection).number();
  if (!std::isfinite(correction)) check.Fail("correction is not finite; expected a number such as 0 or 1");
  const Operand& out = axes.Output(check, FloatingResultOf(x.dtype));
  return check.Finish(axes.RoundingCut(check), [&] {
    const auto length = static_cast<double>(axes.length());
    const double freedom = length == 0 ? 0 : std::max(length - correction, 0.0);
    const bool is_infinite = freedom == 0 && length > 1 && call.attr(kPrefersInfinity).flag();
    return PlanVarianceOver(x, axes.Spread(out), is_infinite ? 1 : 0, freedom, check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("x", ChipDTypes(kRealDTypes, cann::kFloats).PlusBFloat16()),
                                    Out("out", ChipDTypes(kRealResults, cann::kFloats).PlusBFloat16())};
constexpr AttrParam kAttrs[] = {attr::Integers("axis"), attr::Flag("keepDims"), attr::Number("correction"),
                                attr::Flag("prefersInfinity").COnly(), attr::ResultDType()};

}  // namespace

constinit const OpDef kVariance = {"variance", kTensors, kAttrs, PlanVariance};

}  // namespace laneops
