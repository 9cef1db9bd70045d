// What the two phases of every operator have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "aclnn/acl_meta.h"
#include "aclnn/descriptors.h"
#include "runtime/call.h"

namespace laneops {

// A tensor argument under its name in C. A scalar is a weak tensor of rank 0, whose value the executor copies.
// `dtypes`, if given, replace those of the operator's definition.
struct Parameter {
  Parameter() = default;
  Parameter(const char* name, const aclTensor* tensor, const ChipDTypes* dtypes = nullptr)
      : name(name), tensor(tensor), dtypes(dtypes) {}
  Parameter(const char* name, const aclScalar* scalar, const ChipDTypes* dtypes = nullptr)
      : name(name), scalar(scalar), dtypes(dtypes) {}

  const char* name = nullptr;
  const aclTensor* tensor = nullptr;
  const aclScalar* scalar = nullptr;
  const ChipDTypes* dtypes = nullptr;
};

// Attributes from C's own types. A null pointer is absent.
inline Attr AttrOf(aclDataType dtype) { return static_cast<DType>(dtype); }
inline Attr AttrOf(const aclIntArray* array) { return array != nullptr ? Attr(array->values.span()) : Attr(); }
inline Attr AttrOf(const aclScalar* scalar) { return scalar != nullptr ? Attr(scalar->value) : Attr(); }

// Where phase 1 leaves its results, and the function that a message names.
struct Entry {
  const char* function;
  uint64_t* workspace_size;
  aclOpExecutor** executor;
};

using Attrs = std::initializer_list<Attr>;

// Hands the caller an executor, or records why there is none. `parameters` has one for each slot of `op`, and `attrs`
// follow its attributes, of which the last may be left out.
aclnnStatus Phase1(const Entry& entry, const OpDef& op, std::span<const Parameter> parameters, Attrs attrs = {});
inline aclnnStatus Phase1(const Entry& entry, const OpDef& op, std::initializer_list<Parameter> parameters,
                          Attrs attrs = {}) {
  return Phase1(entry, op, std::span(parameters), attrs);
}

// The in-place form: the first of `inputs` is the output too.
aclnnStatus InPlacePhase1(const Entry& entry, const OpDef& op, std::initializer_list<Parameter> inputs,
                          Attrs attrs = {});

aclnnStatus Phase2(const char* function, void* workspace, uint64_t workspace_size, aclOpExecutor* executor);

}  // namespace laneops

// The executor knows its operator, so these differ only in the name that a message gives.
#define LANEOPS_DEFINE_PHASE_2(function)                                                                           \
  aclnnStatus function(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream /*stream*/) { \
    return laneops::Phase2(__func__, workspace, workspaceSize, executor);                                          \
  }

// Begins the definition of an operator's phase 1, and defines its phase 2.
#define LANEOPS_ENTRY(function, ...) \
  LANEOPS_DEFINE_PHASE_2(function)   \
  aclnnStatus function##GetWorkspaceSize(__VA_ARGS__, uint64_t* workspaceSize, aclOpExecutor** executor)

// The Entry of the function that LANEOPS_ENTRY began.
#define LANEOPS_HERE (laneops::Entry{__func__, workspaceSize, executor})
