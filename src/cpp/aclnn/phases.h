// What the two phases of every operator have in common.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "aclnn/acl_meta.h"
#include "runtime/call.h"

namespace laneops {

struct Parameter {
  const char* name;
  const aclTensor* tensor;
};

// The arguments that are not tensors. Each operator sets the ones that it has.
struct Options {
  const aclIntArray* list = nullptr;
  int64_t mode = 0;
  double rcond = 0;
  aclDataType dtype = ACL_DT_UNDEFINED;
  int32_t axis = 0;
  bool symmetric = false;
  bool positive = false;
  bool keep_dims = false;
  bool noop_without_axes = false;
};

// Gets an Arg for each Parameter. It can capture nothing, so the plan cache sees all that a plan depends on.
using Planner = Planned (*)(const Context& context, const Arg* args, const Options& options);

// Hands the caller an executor, or records why there is none. `parameters` are in the order of the plan's operands.
aclnnStatus Phase1(const char* function, std::initializer_list<Parameter> parameters, const Options& options,
                   uint64_t* workspace_size, aclOpExecutor** executor, Planner planner);

aclnnStatus Phase2(const char* function, void* workspace, uint64_t workspace_size, aclOpExecutor* executor);

}  // namespace laneops
