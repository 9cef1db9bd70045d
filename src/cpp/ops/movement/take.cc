#include "ops/movement/family.h"
#include "ops/movement/take_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis };

Planned PlanTake(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const TensorSpec* const given = call.spec(1);
  const bool are_numbers = given != nullptr && given->weakness.is_weak && given->dtype != kBool;
  const Operand& indices = check.Input(are_numbers ? kAllDTypes : kIntegers);
  if (are_numbers && !indices.weakness.is_whole)
    check.Fail("{} has a fraction; expected whole numbers", {indices.name});
  check.MinRank(x, 1);
  const int axis = check.Axis(call.attr(kAxis).integer(), x.rank());
  if (IsPacked(x.dtype) && axis == x.rank() - 1) {
    check.Fail("axis is the last; expected another, since {} is {} and only its rows can be taken", {x.name, x.dtype});
  }
  if (x.rank() - 1 + indices.rank() > kMaxRank) {
    check.Fail("{} of rank {} and {} of rank {} give too many axes; expected at most {}",
               {x.name, x.rank(), indices.name, indices.rank(), kMaxRank});
  }

  Dims shape = x.shape;
  if (check.ok()) {
    shape.take(axis);
    for (int i = 0; i < indices.rank(); ++i) shape.insert(axis + i, indices.shape[i]);
  }
  const Operand& out = check.Output(shape, x.dtype, {x.dtype});
  // Every piece has all the indices, so that the first one refuses.
  return check.Finish(Cut::Leading(shape, axis).Share(1),
                      [&] { return PlanGather(x.AsBytes(), axis, indices, out.AsBytes(), check.threads()); });
}

constexpr ChipDTypes kDTypes = ChipDTypes(kAllDTypes, cann::kNumbers | cann::kWideUnsigned).PlusBFloat16();
constexpr TensorParam kTensors[] = {In("x", kDTypes), In("indices", kIntegers | DTypeSet{kFloat64}).Weak(),
                                    Out("out", kDTypes)};
constexpr AttrParam kAttrs[] = {attr::Integer("axis")};

}  // namespace

constinit const OpDef kTake = {"take", kTensors, kAttrs, PlanTake};

}  // namespace laneops
