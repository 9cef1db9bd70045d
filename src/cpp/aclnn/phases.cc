#include "aclnn/phases.h"

#include <array>
#include <bit>
#include <memory>
#include <new>
#include <utility>

#include "aclnn/descriptors.h"
#include "aclnn/errors.h"
#include "aclnn/plan_cache.h"
#include "aclnn/settings.h"
#include "runtime/executor.h"

using namespace laneops;

// A plan, and the descriptors whose addresses it reads at each run.
struct aclOpExecutor {
  explicit aclOpExecutor(std::initializer_list<Parameter> parameters) {
    for (const Parameter& parameter : parameters) {
      if (parameter.tensor != nullptr) parameter.tensor->Retain();
      tensors.push_back(parameter.tensor);
    }
  }

  ~aclOpExecutor() {
    if (plan != nullptr) plan->Release();
    for (const aclTensor* tensor : tensors) {
      if (tensor != nullptr) tensor->Release();
    }
  }

  Addresses CurrentAddresses() const {
    Addresses addresses = {};
    for (int slot = 0; slot < tensors.size(); ++slot) {
      if (tensors[slot] != nullptr) addresses[slot] = tensors[slot]->data;
    }
    return addresses;
  }

  const SharedPlan* plan = nullptr;
  InlineVector<const aclTensor*, kMaxOperands> tensors;
  bool repeatable = false;
};

namespace laneops {
namespace {

PlanKey KeyOf(Planner planner, const Context& context, std::initializer_list<Parameter> parameters,
              const Options& options) {
  const auto pack = [](uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; };
  // Taken apart, so that a new option cannot be left out of the key.
  const auto& [list, mode, rcond, dtype, axis, symmetric, positive, keep_dims, noop_without_axes] = options;
  const std::array<bool, 4> flags = {symmetric, positive, keep_dims, noop_without_axes};

  PlanKey key;
  key.Add(reinterpret_cast<uintptr_t>(planner));
  key.Add(reinterpret_cast<uintptr_t>(context.profile));
  key.Add(pack(context.threads, std::bit_cast<uint32_t>(flags)));
  key.Add(pack(dtype, axis));
  key.Add(mode);
  key.Add(std::bit_cast<uint64_t>(rcond));
  key.Add(list != nullptr);
  if (list != nullptr) key.Add(list->values.span());
  for (const Parameter& parameter : parameters) {
    key.Add(parameter.tensor != nullptr);
    if (parameter.tensor == nullptr) continue;
    const aclTensor::Layout& layout = parameter.tensor->layout;
    key.Add(pack(layout.dtype, layout.format));
    key.Add(layout.offset);
    key.Add(layout.storage);
    key.Add(layout.shape.span());
    key.Add(layout.row_major ? DimSpan() : layout.strides.span());
  }
  return key;
}

Planned PlanAfresh(Planner planner, const Context& context, std::initializer_list<Parameter> parameters,
                   const Options& options, const Addresses& addresses) {
  std::array<TensorSpec, kMaxOperands> specs;
  std::array<Arg, kMaxOperands> args = {};
  for (size_t slot = 0; slot < parameters.size(); ++slot) {
    const auto& [name, tensor] = std::data(parameters)[slot];
    args[slot].name = name;
    if (tensor == nullptr) continue;
    if (tensor->layout.storage == aclTensor::kFaultyStorage) {
      return {nullptr,
              {Code::kInvalidArgument,
               name,
               "storageDims is {}; expected no negative dimension and a product that fits in int64",
               {tensor->layout.storage_shape.span()}}};
    }
    specs[slot] = tensor->Spec(addresses[slot]);
    args[slot].spec = &specs[slot];
  }
  return planner(context, args.data(), options);
}

}  // namespace

aclnnStatus Phase1(const char* function, std::initializer_list<Parameter> parameters, const Options& options,
                   uint64_t* workspace_size, aclOpExecutor** executor, Planner planner) {
  if (workspace_size == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "workspaceSize");
  if (executor == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "executor");
  Context context;
  if (const Status status = CurrentContext(context); !status.ok()) return Refuse(function, status);
  std::unique_ptr<aclOpExecutor> handle(new (std::nothrow) aclOpExecutor(parameters));
  if (handle == nullptr) return RefuseForMemory(function);

  const Addresses addresses = handle->CurrentAddresses();
  const PlanKey key = KeyOf(planner, context, parameters, options);
  // Only planning logs, and the log reports every call.
  if (context.log_level == LogLevel::kOff) handle->plan = RecallPlan(key, addresses);
  if (handle->plan != nullptr) {
    handle->plan->Retain();
  } else {
    Planned planned = PlanAfresh(planner, context, parameters, options, addresses);
    if (!planned.status.ok()) return Refuse(function, planned.status);
    handle->plan = new (std::nothrow) SharedPlan{{}, key, std::move(planned.executor)};
    if (handle->plan == nullptr) return RefuseForMemory(function);
    RememberPlan(*handle->plan, addresses);
  }
  *workspace_size = handle->plan->executor->workspace_size();
  *executor = handle.release();
  return ACLNN_SUCCESS;
}

aclnnStatus Phase2(const char* function, void* workspace, uint64_t workspace_size, aclOpExecutor* executor) {
  if (executor == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "executor");
  const std::unique_ptr<aclOpExecutor> single_use(executor->repeatable ? nullptr : executor);
  const Status status = executor->plan->executor->Run(executor->CurrentAddresses(), workspace, workspace_size);
  return status.ok() ? ACLNN_SUCCESS : Refuse(function, status);
}

}  // namespace laneops

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (executor == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "executor");
  executor->repeatable = true;
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  if (executor == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "executor");
  delete executor;
  return ACLNN_SUCCESS;
}

#define LANEOPS_DEFINE_REBINDING(function)                                                         \
  aclnnStatus function(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* addr) { \
    if (executor == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "executor");     \
    if (tensor == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "tensor");         \
    return aclSetRawTensorAddr(tensor, addr);                                                      \
  }

LANEOPS_DEFINE_REBINDING(aclSetInputTensorAddr)
LANEOPS_DEFINE_REBINDING(aclSetOutputTensorAddr)
LANEOPS_DEFINE_REBINDING(aclSetTensorAddr)
LANEOPS_DEFINE_REBINDING(AclSetInputTensorAddr)
LANEOPS_DEFINE_REBINDING(AclSetOutputTensorAddr)
LANEOPS_DEFINE_REBINDING(AclSetTensorAddr)
