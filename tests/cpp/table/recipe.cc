#include "table/recipe.h"

#include <algorithm>

#include "aclnn/phases.h"
#include "ops/families.h"

namespace laneops::test {
namespace {

// The ways in which operators' arguments tend to relate to each other.
class Guesser {
 public:
  explicit Guesser(const Dice& dice) : dice_(dice), block_(int64_t{8} << dice(4)) {}

  DType AnyDType(DTypeSet allowed, DType favourite) const {
    if (allowed.Has(favourite) && dice_(2) == 0) return favourite;
    std::vector<DType> members;
    for (int code = 0; code < kDTypeCodes; ++code) {
      if (allowed.Has(static_cast<DType>(code))) members.push_back(static_cast<DType>(code));
    }
    return members.empty() ? favourite : members[dice_(std::ssize(members))];
  }

  Shape ShapeBeside(Shape shape) const {
    const int64_t rank = std::ssize(shape);
    if (rank == 0) return shape;
    switch (dice_(10)) {
      case 0:
      case 1:
        return shape;
      case 2:
        return {shape.begin() + dice_(rank + 1), shape.end()};
      case 3:
        return {shape.begin(), shape.end() - 1};
      case 4:
        return {shape[dice_(rank)]};
      case 5:
        return {1 + dice_(40), shape.back()};
      case 6:
        shape[std::max<int64_t>(rank - 2, 0)] = shape.back();
        [[fallthrough]];
      case 7:
        shape.back() = 1 + dice_(40);
        break;
      case 8:
        shape.back() = shape.back() / block_ + (shape.back() % block_ != 0 ? 1 : 0);
        break;
      default:
        for (int64_t& length : shape) length = dice_(2) == 0 ? length : 1;
    }
    return shape;
  }

  // Axes, a block's size, or a shape to broadcast to.
  Shape ListFor(Shape shape) const {
    Shape list;
    switch (dice_(4)) {
      case 0:
        for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
          if (dice_(2) == 0) list.push_back(axis);
        }
        return list;
      case 1:
        return {block_};
      case 2:
        list.assign(dice_(2) == 0 ? std::max<size_t>(shape.size(), 1) : 2, 1);
        list.back() = block_;
        return list;
      default:
        for (int64_t& length : shape) length = length == 1 ? 1 + dice_(3) : length;
        return shape;
    }
  }

  Attr AttrFor(const AttrParam& param, const Form& first) const {
    using enum AttrParam::Type;
    const int64_t rank = std::ssize(first.shape);
    switch (param.type) {
      case kInteger:
        return dice_(4) < 3 ? dice_(2 * rank + 1) - rank : dice_(70);
      case kNumber:
      case kScalar:
        return std::array{0.0, 1e-5, 1.0, 2.0}[dice_(4)];
      case kFlag:
        return dice_(2);
      case kDType:
      case kResultDType:
        return AnyDType(laneops::kAllDTypes, first.dtype);
      case kChoice:
        return dice_(std::ssize(param.choices));
      case kIntegers:
        break;
    }
    return {};
  }

 private:
  const Dice& dice_;
  int64_t block_;
};

const TensorParam& ParamOf(const Recipe& recipe, size_t slot) {
  const size_t repeats = recipe.forms.size() - recipe.op->tensors.size();
  return recipe.op->tensors[slot - std::min(slot, repeats)];
}

aclnnStatus AnyPhase2(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream /*stream*/) {
  return Phase2(__func__, workspace, size, executor);
}

}  // namespace

const std::vector<const OpDef*>& AllOpDefs() {
  static const auto all = [] {
    std::vector<const OpDef*> ops;
    for (const Family* family : kFamilies) ops.insert(ops.end(), family->begin(), family->end());
    return ops;
  }();
  return all;
}

bool Recipe::IsOutput(size_t slot) const { return ParamOf(*this, slot).is(TensorParam::kOutput); }

void Recipe::SetList(size_t attr, const Shape& values) {
  lists[attr] = std::make_shared<const Shape>(values);
  attrs[attr] = DimSpan(*lists[attr]);
}

bool Recipe::InferOutputs() {
  std::vector<Arg> args(forms.size());
  for (size_t slot = 0; slot < forms.size(); ++slot) {
    if (forms[slot]) args[slot].spec = {.dtype = forms[slot]->dtype, .shape = forms[slot]->shape};
  }
  const Planned planned = PlanCall({.infer_outputs = true}, {*op, args, attrs});
  if (!planned.status.ok()) return false;
  for (size_t slot = 0; slot < forms.size(); ++slot) {
    const Operand& operand = planned.executor->operands()[slot];
    if (operand.is_output) forms[slot] = {operand.dtype, {operand.shape.begin(), operand.shape.end()}};
  }
  return true;
}

Call Recipe::CallOn(const std::vector<Tensor>& tensors) const {
  Call call = {.phase2 = AnyPhase2};
  std::vector<Parameter> parameters;
  for (size_t slot = 0; slot < tensors.size(); ++slot) {
    parameters.emplace_back(ParamOf(*this, slot).name, tensors[slot].handle());
    (IsOutput(slot) ? call.outputs : call.inputs).push_back(tensors[slot]);
  }
  call.phase1 = [recipe = *this, parameters](uint64_t* size, aclOpExecutor** executor) {
    const auto with = [&](const auto&... all) {
      return Phase1({recipe.op->name, size, executor}, *recipe.op, parameters, {all...});
    };
    return std::apply(with, recipe.attrs);
  };
  return call;
}

Planned Recipe::PlanOn(const std::vector<Tensor>& tensors, const Context& context) const {
  std::vector<Arg> args(tensors.size());
  for (size_t slot = 0; slot < tensors.size(); ++slot) {
    if (tensors[slot]) args[slot].spec = tensors[slot].handle()->Spec(tensors[slot].data());
  }
  return PlanCall(context, {*op, args, attrs});
}

Recipe DrawRecipe(const OpDef& op, Shape shape, const Dice& dice) {
  const Guesser guess(dice);
  if (shape.size() >= 2 && dice(4) == 3) shape.back() = shape.end()[-2] = std::min(shape.back(), shape.end()[-2]);
  Recipe recipe = {&op};
  recipe.forms.resize(op.tensors.size() + (op.tensors[0].is(TensorParam::kList) ? dice(10) : 0));
  const Form first = {guess.AnyDType(op.tensors[0].dtypes[kGeneric], kFloat32), shape};
  recipe.forms[0] = first;

  for (size_t slot = 1; slot < recipe.forms.size() && !recipe.IsOutput(slot); ++slot) {
    const TensorParam& param = ParamOf(recipe, slot);
    if (param.is(TensorParam::kOptional) && dice(2) == 0) continue;
    recipe.forms[slot] = {guess.AnyDType(param.dtypes[kGeneric], first.dtype), guess.ShapeBeside(shape)};
    // Options, such as scales, describe the argument before them.
    if (!param.is(TensorParam::kOption) && !param.is(TensorParam::kList)) shape = recipe.forms[slot]->shape;
  }
  for (size_t index = 0; index < op.attrs.size(); ++index) {
    const AttrParam& param = op.attrs[index];
    if (!param.is(AttrParam::kRequired) && dice(2) == 0) continue;
    recipe.attrs[index] = guess.AttrFor(param, first);
    if (param.type == AttrParam::Type::kIntegers) recipe.SetList(index, guess.ListFor(first.shape));
  }
  return recipe;
}

}  // namespace laneops::test
