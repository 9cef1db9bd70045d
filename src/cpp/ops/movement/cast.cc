#include "loops/map/map.h"
#include "ops/movement/family.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kDTypeAttr };

Planned PlanCast(Check& check, const Call& call) {
  if (!call.attr(kDTypeAttr).present() && call.spec(1) == nullptr && check.context().infer_outputs)
    check.FailNull("dtype");
  const Operand& x = check.Input();
  const Operand& out = check.Output(x.shape, x.dtype);
  return check.Finish(Cut::Elementwise(x.shape),
                      [&] { return PlanMap(x, Steps(x.dtype).CastTo(out.dtype), out, check.threads()); });
}

constexpr ChipDTypes kDTypes =
    ChipDTypes(kPlainDTypes, cann::kNumbers | cann::kWideUnsigned).PlusBFloat16().Since(kDav3510, kFloat8s);
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("out", kDTypes)};
constexpr AttrParam kAttrs[] = {attr::ResultDType().Argument()};

}  // namespace

constinit const OpDef kCast = {"cast", kTensors, kAttrs, PlanCast};

}  // namespace laneops
