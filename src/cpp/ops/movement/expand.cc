#include "loops/map/map.h"
#include "ops/movement/family.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kSize };

Planned PlanExpand(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const DimSpan size = check.context().is_piece ? call.spec(1)->shape : call.attr(kSize).integers();

  Dims shape = check.Shape("size", size);
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] >= 0) continue;
    const int x_axis = axis - (shape.size() - x.rank());
    if (check.on_chip()) {
      check.Fail("size is {}; expected no negative entry on {}", {size, NameOf(check.chip())});
    } else if (shape[axis] != -1 || x_axis < 0) {
      check.Fail("size is {}; expected no negative entry but -1, for a dimension that {} of shape {} has",
                 {size, x.name, x.shape});
    } else {
      shape[axis] = x.shape[x_axis];
    }
  }
  check.Broadcasts(x, "size", shape);

  const Operand& out = check.Output(shape, x.dtype, {x.dtype});
  return check.Finish(Cut::Elementwise(shape), [&] { return PlanMap(0, x, Steps(x.dtype), 1, out, check.threads()); });
}

constexpr ChipDTypes kDTypes =
    ChipDTypes(kPlainDTypes, cann::kFloats | cann::kSmallIntegers | DTypeSet{kInt64, kBool}).PlusBFloat16();
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("out", kDTypes)};
constexpr AttrParam kAttrs[] = {attr::Integers("size").Argument().Required()};

}  // namespace

constinit const OpDef kExpand = {"expand", kTensors, kAttrs, PlanExpand};

}  // namespace laneops
