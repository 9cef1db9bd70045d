#include "loops/map/map.h"
#include "ops/movement/family.h"
#include "runtime/check.h"

namespace laneops {
namespace {

Planned PlanCopy(Check& check, const Call& /*call*/) {
  const Operand& x = check.Input();
  const Dims shape = check.NextShape(x.shape);
  const Operand& out = check.Output(shape, x.dtype);
  check.Broadcasts(x, out.name, out.shape);
  return check.Finish(Cut::Elementwise(shape),
                      [&] { return PlanMap(0, x, Steps(x.dtype).CastTo(out.dtype), 1, out, check.threads()); });
}

constexpr DTypeSet kDTypes = kAllDTypes - kPackedDTypes;
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("out", kDTypes)};

}  // namespace

constinit const OpDef kCopy = {"copy", kTensors, {}, PlanCopy};

}  // namespace laneops
