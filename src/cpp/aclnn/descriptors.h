// What the handles of operators' arguments point to.
#pragma once

#include <atomic>
#include <cstdint>

#include "aclnn/acl_meta.h"
#include "aclnn/shared.h"
#include "core/heap_array.h"
#include "core/scalar.h"
#include "runtime/call.h"

namespace laneops {

// A copy of a caller's integers.
using IntList = HeapArray<int64_t, kMaxRank>;

}  // namespace laneops

// Owned by the caller, and by every executor that reads its address in phase 2.
struct aclTensor : laneops::Shared<aclTensor> {
  struct Layout {
    aclDataType dtype = ACL_DT_UNDEFINED;
    aclFormat format = ACL_FORMAT_UNDEFINED;
    int64_t offset = 0;
    laneops::IntList shape;
    laneops::IntList strides;  // as long as `shape`
    bool row_major = true;     // lets phase 1 skip the checks that only other strides can fail
    laneops::IntList storage_shape;
    // Elements from the data pointer to the end of the storage, or TensorSpec::kUnknownStorage, or kFaultyStorage.
    int64_t storage = laneops::TensorSpec::kUnknownStorage;
  };
  // A storage dimension is negative, or their product overflows.
  static constexpr int64_t kFaultyStorage = -2;

  laneops::TensorSpec Spec(void* address) const {
    return {.dtype = static_cast<laneops::DType>(layout.dtype),
            .format = static_cast<laneops::Format>(layout.format),
            .shape = layout.shape.span(),
            .strides = layout.row_major ? nullptr : layout.strides.span().data(),
            .offset = layout.offset,
            .storage = layout.storage,
            .data = address};
  }

  Layout layout;
  std::atomic<void*> data = nullptr;
};

struct aclIntArray {
  laneops::IntList values;
};

struct aclScalar {
  laneops::Scalar value;
};

struct aclTensorList {
  laneops::HeapArray<const aclTensor*> tensors;
};
