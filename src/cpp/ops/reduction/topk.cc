#include <cstdint>

#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/topk_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kK, kAxis, kLargest };

Planned PlanTopK(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes = ReducedAxes::One(check, x, call.attr(kAxis).integer(-1));
  const int64_t k = call.attr(kK).integer();
  if (k < 0 || k > axes.length()) check.Fail("k is {}; expected 0 to {}, the length of the axis", {k, axes.length()});
  Dims shape = x.shape;
  if (shape.empty() && k == 0) shape.push_back(0);
  if (!shape.empty()) shape[axes.leading()] = k;
  const Operand& values = check.Output(OrAnyOfOneElement(check, shape), x.dtype, {x.dtype});
  const Operand& indices =
      check.Output(OrAnyOfOneElement(check, shape), kInt32, axes.length() > INT32_MAX ? DTypeSet{kInt64} : kAllDTypes);
  return check.Finish(axes.ExactCut(), [&] {
    return PlanTopKAlong(x, axes.leading(), k, call.attr(kLargest).flag(true), values, indices, check.threads());
  });
}

constexpr ChipDTypes kDTypes =
    ChipDTypes(kRealDTypes, cann::kReals).PlusBFloat16().Since(kDav3510, cann::kWideUnsigned);
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("values", kDTypes),
                                    Out("indices", {{kInt32, kInt64}, {kInt64}})};
constexpr AttrParam kAttrs[] = {attr::Integer("k").Required().Argument(), attr::Integer("axis"), attr::Flag("largest")};

}  // namespace

constinit const OpDef kTopK = {"topk", kTensors, kAttrs, PlanTopK};

}  // namespace laneops
