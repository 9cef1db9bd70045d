// Concatenation, permutation and selection by index.
#include <algorithm>

#include "aclnn/errors.h"
#include "aclnn/phases.h"
#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_index_select.h"
#include "aclnnop/aclnn_permute.h"
#include "loops/map/map.h"
#include "ops/elementwise/cann/promotion_rules.h"
#include "ops/movement/family.h"
#include "ops/movement/take_plan.h"

using namespace laneops;

namespace {

constexpr ChipDTypes kSelectable = ChipDTypes(kPlainDTypes, cann::kNumbers | cann::kWideUnsigned).PlusBFloat16();
constexpr ChipDTypes kPermutable = kSelectable.Since(kDav1001, kFloat8s);

Planned PlanPermute(Check& check, const Call& call) {
  const Operand& self = check.Input();
  const DimSpan dims = call.attr(0).integers();
  View permuted = {.dtype = self.dtype};
  uint32_t seen = 0;
  for (size_t i = 0; check.ok() && std::ssize(dims) == self.rank() && i < dims.size(); ++i) {
    const int axis = check.Axis(dims[i], self.rank(), "an entry of dims");
    permuted.shape.push_back(self.shape[axis]);
    permuted.strides.push_back(self.strides[axis]);
    seen |= 1U << axis;
  }
  if (std::ssize(dims) != self.rank() || seen + 1 != 1U << self.rank()) {
    check.Fail("dims is {}; expected each of the {} axes of {} once", {dims, self.rank(), self.name});
  }
  const Operand& out = check.Output(permuted.shape, self.dtype, {self.dtype});
  return check.Finish({}, [&] { return PlanMap(0, permuted, Steps(self.dtype), 1, out, check.threads()); });
}

// Unlike take, this keeps the rank: a lone index, or a lone element, counts as a vector.
Planned PlanIndexSelect(Check& check, const Call& call) {
  const auto as_vector = [](Operand operand) {
    if (operand.rank() == 0) static_cast<View&>(operand) = View::Dense(operand.dtype, {1});
    return operand;
  };
  const Operand& self = check.Input();
  const Operand index = as_vector(check.Input());
  const int axis = check.Axis(call.attr(0).integer(), std::max(self.rank(), 1), "dim");
  if (index.rank() > 1 || (self.rank() == 0 && index.count() != 1)) {
    check.Fail("{} has shape {}; expected {}",
               {index.name, index.shape, self.rank() > 0 ? "rank 0 or 1" : "one index"});
  }
  Dims shape = self.shape;
  if (self.rank() > 0) shape[axis] = index.shape[0];
  const Operand& out = check.Output(shape, self.dtype, {self.dtype});
  return check.Finish({}, [&] { return PlanGather(as_vector(self), axis, index, as_vector(out), check.threads()); });
}

Planned PlanCat(Check& check, const Call& call) {
  for (int slot = 1; slot < call.list_length(); ++slot) {
    const TensorSpec* const before = call.spec(slot - 1);
    const TensorSpec* const member = call.spec(slot);
    if (before == nullptr || member == nullptr) continue;
    cann::CheckPromotable(check, "one of tensors", before->dtype, "the next", member->dtype);
    if (check.on_chip() && before->format != member->format) check.Fail("tensors differ in format; expected one");
  }
  return kConcat.plan(check, call);
}

constexpr TensorParam kPermuteTensors[] = {In("self", kPermutable), laneops::Out("out", kPermutable)};
constexpr AttrParam kPermuteAttrs[] = {attr::Integers("dims").Required()};
constexpr OpDef kPermute = {"permute", kPermuteTensors, kPermuteAttrs, PlanPermute};

constexpr TensorParam kSelectTensors[] = {In("self", kSelectable), In("index", ChipDTypes(kIntegers, {kInt32, kInt64})),
                                          laneops::Out("out", kSelectable)};
constexpr AttrParam kDim[] = {attr::Integer("dim")};
constexpr OpDef kIndexSelect = {"take", kSelectTensors, kDim, PlanIndexSelect};
constexpr OpDef kCat = {"concat", kConcatTensors, kDim, PlanCat};

bool IsEmptyVector(const aclTensor* tensor) {
  return tensor != nullptr && tensor->layout.shape.size() == 1 && tensor->layout.shape[0] == 0;
}

}  // namespace

LANEOPS_ENTRY(aclnnPermute, const aclTensor* self, const aclIntArray* dims, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kPermute, {{"self", self}, {"out", out}}, {AttrOf(dims)});
}

LANEOPS_ENTRY(aclnnIndexSelect, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kIndexSelect, {{"self", self}, {"index", index}, {"out", out}}, {dim});
}

LANEOPS_ENTRY(aclnnCat, const aclTensorList* tensors, int64_t dim, const aclTensor* out) {
  if (tensors == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "tensors");
  HeapArray<Parameter, kMaxOperands> parameters;
  if (!parameters.Allocate(tensors->tensors.size() + 1)) return RefuseForMemory(__func__);
  size_t count = 0;
  for (const aclTensor* member : tensors->tensors) {
    if (!IsEmptyVector(member)) parameters[count++] = {"tensors", member};
  }
  // With nothing left to join, CANN succeeds whatever `out` is.
  if (count == 0 && tensors->tensors.size() > 0 && out != nullptr) {
    return Phase1(LANEOPS_HERE, kCopy, {{"tensors", tensors->tensors[0]}, {"out", tensors->tensors[0]}});
  }
  parameters[count++] = {"out", out};
  return Phase1(LANEOPS_HERE, kCat, parameters.span().first(count), {dim});
}
