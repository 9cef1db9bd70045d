// What the two phases of every operator have in common.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "aclnn/acl_meta.h"
#include "core/function_ref.h"
#include "ops/call.h"

namespace laneops {

struct Parameter {
  const char* name;
  const aclTensor* tensor;
  // For an output, the operator's `dtype` argument.
  std::optional<aclDataType> dtype = std::nullopt;
};

// Calls `plan` with an Arg for each parameter, which must be listed in the order of the operator's operands. Then hands
// the caller its executor, or records why there is none.
aclnnStatus Phase1(const char* function, std::initializer_list<Parameter> parameters, uint64_t* workspace_size,
                   aclOpExecutor** executor, FunctionRef<Planned(const Context& context, const Arg* args)> plan);

aclnnStatus Phase2(const char* function, void* workspace, uint64_t workspace_size, aclOpExecutor* executor);

}  // namespace laneops
