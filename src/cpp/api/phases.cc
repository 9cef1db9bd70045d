#include "api/phases.h"

#include <array>
#include <memory>
#include <new>
#include <utility>

#include "api/descriptors.h"
#include "api/errors.h"
#include "api/settings.h"
#include "engine/executor.h"

using namespace laneops;

// An executor, and the descriptors whose addresses it reads at each run.
struct aclOpExecutor {
  aclOpExecutor(std::unique_ptr<Executor> planned, std::initializer_list<Parameter> parameters)
      : executor(std::move(planned)) {
    for (const Parameter& parameter : parameters) {
      if (parameter.tensor != nullptr) parameter.tensor->Retain();
      tensors.push_back(parameter.tensor);
    }
  }

  ~aclOpExecutor() {
    for (const aclTensor* tensor : tensors) aclDestroyTensor(tensor);
  }

  std::unique_ptr<Executor> executor;
  InlineVector<const aclTensor*, kMaxOperands> tensors;
  bool repeatable = false;
};

namespace laneops {

aclnnStatus Phase1(const char* function, std::initializer_list<Parameter> parameters, uint64_t* workspace_size,
                   aclOpExecutor** executor, FunctionRef<Planned(const Context& context, const Arg* args)> plan) {
  if (workspace_size == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "workspaceSize");
  if (executor == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "executor");
  Context context;
  if (const Status status = CurrentContext(context); !status.ok()) return Refuse(function, status);

  std::array<TensorSpec, kMaxOperands> specs;
  std::array<Arg, kMaxOperands> args;
  for (size_t slot = 0; const auto& [name, tensor, dtype] : parameters) {
    if (tensor != nullptr) {
      if (tensor->layout.storage == aclTensor::kFaultyStorage) {
        return Refuse(ACLNN_ERR_PARAM_INVALID, function,
                      "{} has storageDims {}; expected no negative dimension and a product that fits in int64",
                      {name, tensor->layout.storage_shape.span()});
      }
      specs[slot] = tensor->Spec();
    }
    args[slot] = {name, tensor != nullptr ? &specs[slot] : nullptr};
    if (dtype) args[slot].dtype = static_cast<DType>(*dtype);
    ++slot;
  }

  Planned planned = plan(context, args.data());
  if (!planned.status.ok()) return Refuse(function, planned.status);
  auto* handle = new (std::nothrow) aclOpExecutor(std::move(planned.executor), parameters);
  if (handle == nullptr) return Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, function, "out of memory");
  *workspace_size = handle->executor->workspace_size();
  *executor = handle;
  return ACLNN_SUCCESS;
}

aclnnStatus Phase2(const char* function, void* workspace, uint64_t workspace_size, aclOpExecutor* executor) {
  if (executor == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "executor");
  const std::unique_ptr<aclOpExecutor> single_use(executor->repeatable ? nullptr : executor);
  Addresses addresses = {};
  for (int slot = 0; slot < executor->tensors.size(); ++slot) {
    if (const aclTensor* tensor = executor->tensors[slot]) addresses[slot] = tensor->data;
  }
  const Status status = executor->executor->Run(addresses, workspace, workspace_size);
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
