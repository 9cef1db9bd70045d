// What makes the public headers valid as both C and C++.
#pragma once

#ifdef __cplusplus
#define LANEOPS_API extern "C" __attribute__((visibility("default")))
// With a fixed underlying type, a value outside the list is an error that we can report, not undefined behaviour.
#define LANEOPS_ENUM(name) \
  name:                    \
  int
#else
#define LANEOPS_API __attribute__((visibility("default")))
#define LANEOPS_ENUM(name) name
#endif

// Declares both phases of the operator `name`, given its own parameters.
// Phase 1, nameGetWorkspaceSize, validates and plans. Phase 2, `name`, computes.
#define LANEOPS_OPERATOR(name, ...)                                                                               \
  LANEOPS_API aclnnStatus name##GetWorkspaceSize(__VA_ARGS__, uint64_t* workspaceSize, aclOpExecutor** executor); \
  LANEOPS_API aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)
