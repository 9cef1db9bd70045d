#include <algorithm>
#include <utility>

#include "core/heap_array.h"
#include "loops/map/map.h"
#include "ops/movement/family.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis };

using Members = std::span<const Operand>;

// One copy after the other.
class ConcatPlan final : public Plan {
 public:
  explicit ConcatPlan(HeapArray<PlanPtr> copies) : copies_(std::move(copies)) {}

  void Run(const Origins& origins, std::byte* workspace) const override {
    for (const PlanPtr& copy : copies_) {
      if (copy) copy->Run(origins, workspace);
    }
  }

  int64_t workspace_size() const override {
    int64_t size = 0;
    for (const PlanPtr& copy : copies_) size = std::max(size, copy ? copy->workspace_size() : 0);
    return size;
  }
  const char* path() const override { return "a copy of each"; }

 private:
  HeapArray<PlanPtr> copies_;  // null for an empty member
};

PlanPtr PlanCopies(Members members, int axis, const View& out, int threads) {
  HeapArray<PlanPtr> copies;
  if (!copies.Allocate(members.size())) return nullptr;
  const auto out_slot = static_cast<int>(members.size());
  int64_t start = 0;
  for (int slot = 0; slot < out_slot; ++slot) {
    if (members[slot].empty()) continue;
    const View member = members[slot].AsBytes();
    copies[slot] = PlanMap(slot, member, Steps(member.dtype).CastTo(out.dtype), out_slot,
                           MapView(out).Slice(axis, start, member.shape[axis]), threads);
    if (!copies[slot]) return nullptr;
    start += member.shape[axis];
  }
  return MakePlan<ConcatPlan>(std::move(copies));
}

// As in CANN and PyTorch, an empty vector fits beside any shape, so that a tensor can grow from one.
bool IsLeftOut(const Operand& member) { return member.rank() == 1 && member.empty(); }

// Members of one dtype keep it, even if it is one that arithmetic would widen.
DType CommonDType(Check& check, Members members, const Operand& model) {
  Promotion promotion;
  bool are_alike = true;
  for (const Operand& member : members) {
    if (IsLeftOut(member)) continue;
    promotion.Add(member.dtype, member.weakness);
    if (member.dtype == model.dtype) continue;
    are_alike = false;
    if (kPlainDTypes.Has(member.dtype) && kPlainDTypes.Has(model.dtype)) continue;
    check.Fail("{}[{}] has dtype {}; expected {}, like the first, since codes do not promote",
               {member.name, &member - members.data(), member.dtype, model.dtype});
  }
  return are_alike ? model.dtype : promotion.result();
}

Dims JoinedShape(Check& check, Members members, const Operand& model, int axis) {
  Dims shape = model.shape;
  Checked length = 0;
  for (const Operand& member : members) {
    if (IsLeftOut(member)) continue;
    if (member.rank() == model.rank()) shape[axis] = member.shape[axis];
    if (member.shape != shape) {
      check.Fail("{}[{}] has shape {}; expected {}, like the first, in all but axis {}",
                 {member.name, &member - members.data(), member.shape, model.shape, axis});
      break;
    }
    if (axis == model.rank() - 1 && length.value() % ElementsPerByte(model.dtype) != 0) {
      check.Fail("{}[{}] would start inside a byte of {}; expected another axis than the last",
                 {member.name, &member - members.data(), model.dtype});
    }
    length += member.shape[axis];
  }
  if (length.overflowed()) check.Fail("the length along axis {} overflows int64; expected a smaller one", {axis});
  shape[axis] = length.value();
  return shape;
}

Planned PlanConcat(Check& check, const Call& call) {
  const auto refuse = [&] { return check.Finish({}, [] { return PlanPtr(); }); };
  if (call.list_length() == 0) check.Fail("tensors is empty; expected at least one tensor");
  for (int slot = 0; slot < call.list_length(); ++slot) check.Input();
  if (!check.ok()) return refuse();
  const Members members = check.operands();
  const auto first = std::ranges::find_if_not(members, IsLeftOut);
  const Operand& model = first != members.end() ? *first : members[0];
  check.MinRank(model, 1);
  const int axis = check.Axis(call.attr(kAxis).integer(), model.rank());
  if (!check.ok()) return refuse();

  const DType common = CommonDType(check, members, model);
  const Dims shape = JoinedShape(check, members, model, axis);
  const Operand& out = check.Output(shape, common, kPlainDTypes.Has(common) ? CastTargetsOf(common) : DTypeSet{common});
  for (const Operand& member : members) check.WeakFits(member, out.dtype);
  return check.Finish(Cut::Leading(shape, axis),
                      [&] { return PlanCopies(members, axis, out.AsBytes(), check.threads()); });
}

constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::ResultDType()};

}  // namespace

constinit const OpDef kConcat = {"concat", kConcatTensors, kAttrs, PlanConcat};

}  // namespace laneops
