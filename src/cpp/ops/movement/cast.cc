#include "loops/map/map.h"
#include "ops/movement/family.h"
#include "ops/movement/packed_cast.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kDTypeAttr };

Planned PlanCast(Check& check, const Call& call) {
  if (!call.attr(kDTypeAttr).present() && call.spec(1) == nullptr && check.context().infer_outputs)
    check.FailNull("dtype");
  const Operand& x = check.Input();
  const Operand& out = check.Output(x.shape, x.dtype);
  return check.Finish(Cut::Elementwise(x.shape), [&] {
    if (IsPacked(x.dtype) || IsPacked(out.dtype)) return PlanPackedCast(x, out, check.threads());
    return PlanMap(0, x, Steps(x.dtype).CastTo(out.dtype), 1, out, check.threads());
  });
}

constexpr ChipDTypes kDTypes =
    ChipDTypes(kAllDTypes, cann::kNumbers | cann::kWideUnsigned).PlusBFloat16().Since(kDav3510, kFloat8s);
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("out", kDTypes)};
constexpr AttrParam kAttrs[] = {attr::ResultDType().Argument()};

}  // namespace

constinit const OpDef kCast = {"cast", kTensors, kAttrs, PlanCast};

}  // namespace laneops
