// Drives both phases of every operator with arbitrary descriptors. Nothing may crash or hang, and a refusal must have
// a documented status and a message, and write nothing.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "acl/acl.h"
#include "fuzz/arguments.h"
#include "table/recipe.h"

namespace laneops::test {
namespace {

// Beyond these, a valid call is only planned.
constexpr int64_t kMaxElements = 1 << 17;
constexpr uint64_t kMaxWorkspace = 64 << 20;

// A call that the table suggests, with now and then an attribute or a tensor that it does not.
Call AnyCall(Arguments& any) {
  const OpDef& op = *AllOpDefs()[any.Below(std::ssize(AllOpDefs()))];
  Recipe recipe = DrawRecipe(op, any.AnyShape(0), [&](int64_t limit) { return any.Below(limit); });
  for (size_t index = 0; index < op.attrs.size(); ++index) {
    if (!any.Rarely()) continue;
    switch (op.attrs[index].type) {
      case AttrParam::Type::kIntegers:
        recipe.SetList(index, any.AnyShape(0));
        break;
      case AttrParam::Type::kNumber:
      case AttrParam::Type::kScalar:
        recipe.attrs[index] = any.AnyDouble();
        break;
      default:
        recipe.attrs[index] = any.Integer(64);
    }
  }
  const bool has_outputs = recipe.InferOutputs();

  std::vector<Tensor> tensors;
  for (size_t slot = 0; slot < recipe.forms.size(); ++slot) {
    const std::optional<Form>& form = recipe.IsOutput(slot) && !has_outputs ? recipe.forms[0] : recipe.forms[slot];
    tensors.push_back(form ? any.AnyTensor({static_cast<aclDataType>(form->dtype)}, form->shape) : Tensor());
  }
  return recipe.CallOn(tensors);
}

// A broadcast input can hold endless work in a few bytes.
bool IsAffordable(const Tensor& tensor) { return tensor.count() <= kMaxElements; }

void Require(const testing::AssertionResult& result, const Call& call) {
  if (result) return;
  std::cerr << result.message() << call << "\n";
  std::abort();
}

void RequireOrderlyRefusal(aclnnStatus status, const char* message, const Call& call) {
  const bool is_documented = status == ACLNN_ERR_PARAM_NULLPTR || status == ACLNN_ERR_PARAM_INVALID ||
                             status == ACLNN_ERR_INNER_NULLPTR || status == ACL_ERROR_RT_MEMORY_ALLOCATION;
  Require(testing::AssertionResult(is_documented) << "status " << status, call);
  Require(testing::AssertionResult(message != nullptr && *message != '\0') << "no message with " << status, call);
}

bool LacksData(const Tensor& tensor) { return tensor && tensor.count() > 0 && tensor.data() == nullptr; }

void Drive(const Call& call) {
  const Verdict verdict = PlanOnly(call);
  if (verdict.status != ACLNN_SUCCESS) return RequireOrderlyRefusal(verdict.status, verdict.message.c_str(), call);
  if (verdict.workspace_size > kMaxWorkspace) return;

  std::vector<Tensor> tensors = call.inputs;
  tensors.insert(tensors.end(), call.outputs.begin(), call.outputs.end());
  if (std::any_of(tensors.begin(), tensors.end(), LacksData)) {
    Require(IsRefusedInPhase2(call, ACLNN_ERR_PARAM_NULLPTR), call);
  } else if (std::all_of(tensors.begin(), tensors.end(), IsAffordable)) {
    // Only its data can show that an index is out of range.
    const testing::AssertionResult result = Succeeds(call);
    if (!result && !IsRefusedInPhase2(call, ACLNN_ERR_PARAM_INVALID)) Require(result, call);
  }
}

}  // namespace
}  // namespace laneops::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace laneops::test;
  constexpr const char* kChips[] = {"Ascend910A", "Ascend310P3", "Ascend910B2", "Ascend950PR_9599"};
  Arguments any(data, size);
  laneopsSetSoc(any.Rarely() ? kChips[any.Below(std::size(kChips))] : "generic");
  laneopsSetNumThreads(any.Rarely() ? 3 : 1);
  Drive(AnyCall(any));
  return 0;
}
