#include "aclnn/phases.h"

#include <array>
#include <memory>
#include <new>
#include <utility>

#include "aclnn/errors.h"
#include "aclnn/plan_cache.h"
#include "aclnn/settings.h"
#include "core/heap_array.h"
#include "runtime/executor.h"
#include "runtime/float_mode.h"

using namespace laneops;

// A plan, and the descriptors whose addresses it reads at each run.
struct aclOpExecutor {
  ~aclOpExecutor() {
    if (plan != nullptr) plan->Release();
    for (const aclTensor* tensor : tensors) {
      if (tensor != nullptr) tensor->Release();
    }
  }

  // Returns false if memory runs out.
  bool Hold(std::span<const Parameter> parameters) {
    if (!addresses.Allocate(parameters.size()) || !tensors.Allocate(parameters.size())) return false;
    for (size_t slot = 0; slot < parameters.size(); ++slot) {
      const Parameter& parameter = parameters[slot];
      tensors[slot] = parameter.tensor;
      addresses[slot] = nullptr;
      if (parameter.tensor != nullptr) parameter.tensor->Retain();
      if (parameter.scalar == nullptr) continue;
      scalars.push_back({parameter.scalar->value.words[0], parameter.scalar->value.words[1]});
      addresses[slot] = &scalars.back();
    }
    return true;
  }

  Addresses CurrentAddresses() {
    for (size_t slot = 0; slot < tensors.size(); ++slot) {
      if (tensors[slot] != nullptr) addresses[slot] = tensors[slot]->data;
    }
    return addresses.span();
  }

  const SharedPlan* plan = nullptr;
  HeapArray<const aclTensor*, kMaxOperands> tensors;
  HeapArray<void*, kMaxOperands> addresses;
  InlineVector<std::array<uint64_t, 2>, kMaxOperands> scalars;
  bool repeatable = false;
};

namespace laneops {
namespace {

// A call as an entry point gives it.
struct Request {
  const OpDef& op;
  std::span<const Parameter> parameters;
  Attrs attrs;
  bool is_in_place;
};

PlanKey KeyOf(const char* function, const Context& context, const Request& request) {
  const auto pack = [](auto high, auto low) {
    return uint64_t{static_cast<uint32_t>(high)} << 32 | static_cast<uint32_t>(low);
  };
  PlanKey key;
  // The function settles the parameters' names and dtype lists.
  key.Add(reinterpret_cast<uintptr_t>(function));
  key.Add(reinterpret_cast<uintptr_t>(&request.op));
  key.Add(pack(context.chip, context.threads));
  for (const Attr& attr : request.attrs) {
    key.Add(pack(attr.present(), attr.scalar().dtype));
    for (const uint64_t word : attr.scalar().words) key.Add(word);
    key.Add(attr.integers());
  }
  for (const Parameter& parameter : request.parameters) {
    key.Add(pack(parameter.tensor != nullptr, parameter.scalar != nullptr));
    if (parameter.scalar != nullptr) key.Add(static_cast<uint64_t>(parameter.scalar->value.dtype));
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

Planned PlanAfresh(const Context& context, const Request& request, Addresses addresses) {
  HeapArray<Arg, kMaxOperands> args;
  if (!args.Allocate(addresses.size())) return {nullptr, {Code::kOutOfMemory, request.op.name, "out of memory"}};
  for (size_t slot = 0; slot < args.size(); ++slot) {
    const auto& [name, tensor, scalar, dtypes] = request.parameters[slot];
    args[slot].name = name;
    args[slot].dtypes = dtypes;
    if (scalar != nullptr) {
      args[slot].spec = {.dtype = scalar->value.dtype, .data = addresses[slot], .weakness = {.is_weak = true}};
    }
    if (tensor == nullptr) continue;
    if (tensor->layout.storage == aclTensor::kFaultyStorage) {
      return {nullptr,
              {Code::kInvalidArgument,
               name,
               "storageDims is {}; expected no negative dimension and a product that fits in int64",
               {tensor->layout.storage_shape.span()}}};
    }
    args[slot].spec = tensor->Spec(addresses[slot]);
  }
  return PlanCall(context, {request.op, args.span(), request.attrs, request.is_in_place});
}

aclnnStatus Answer(const Entry& entry, const Request& request) {
  const char* const function = entry.function;
  if (entry.workspace_size == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "workspaceSize");
  if (entry.executor == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "executor");
  const DefaultFloatMode mode;
  Context context;
  if (const Status status = CurrentContext(context); !status.ok()) return Refuse(function, status);
  std::unique_ptr<aclOpExecutor> handle(new (std::nothrow) aclOpExecutor);
  if (handle == nullptr || !handle->Hold(request.parameters)) return RefuseForMemory(function);

  const Addresses addresses = handle->CurrentAddresses();
  const PlanKey key = KeyOf(function, context, request);
  // Only planning logs, and the log reports every call.
  if (context.log_level == LogLevel::kOff) handle->plan = RecallPlan(key, addresses);
  if (handle->plan != nullptr) {
    handle->plan->Retain();
  } else {
    Planned planned = PlanAfresh(context, request, addresses);
    if (!planned.status.ok()) return Refuse(function, planned.status);
    handle->plan = new (std::nothrow) SharedPlan{{}, key, std::move(planned.executor)};
    if (handle->plan == nullptr) return RefuseForMemory(function);
    RememberPlan(*handle->plan, addresses);
  }
  *entry.workspace_size = handle->plan->executor->workspace_size();
  *entry.executor = handle.release();
  return ACLNN_SUCCESS;
}

}  // namespace

aclnnStatus Phase1(const Entry& entry, const OpDef& op, std::span<const Parameter> parameters, Attrs attrs) {
  return Answer(entry, {op, parameters, attrs, false});
}

aclnnStatus InPlacePhase1(const Entry& entry, const OpDef& op, std::initializer_list<Parameter> inputs, Attrs attrs) {
  InlineVector<Parameter, kMaxOperands> parameters = inputs;
  parameters.push_back({parameters[0].name, parameters[0].tensor});
  return Answer(entry, {op, parameters, attrs, true});
}

aclnnStatus Phase2(const char* function, void* workspace, uint64_t workspace_size, aclOpExecutor* executor) {
  if (executor == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, "executor");
  const std::unique_ptr<aclOpExecutor> single_use(executor->repeatable ? nullptr : executor);
  const DefaultFloatMode mode;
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
