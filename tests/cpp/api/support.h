#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_sqrt.h"
#include "laneops/laneops.h"

namespace laneops::api_test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Shape = std::vector<int64_t>;
using Tensor = std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>;
using IntArray = std::unique_ptr<aclIntArray, decltype(&aclDestroyIntArray)>;

inline Tensor Dense(const Shape& shape, void* data, aclDataType dtype = ACL_FLOAT, aclFormat format = ACL_FORMAT_ND) {
  return {aclCreateTensor(shape.data(), shape.size(), dtype, nullptr, 0, format, shape.data(), shape.size(), data),
          aclDestroyTensor};
}

inline IntArray Ints(const Shape& values) {
  return {aclCreateIntArray(values.data(), values.size()), aclDestroyIntArray};
}

inline std::string TakeMessages() {
  const char* messages = aclGetRecentErrMsg();
  return messages != nullptr ? messages : "";
}

// What phase 1 hands out.
struct Phases {
  // Phase 2, with a workspace of exactly the reported size.
  aclnnStatus Run(decltype(&aclnnSqrt) phase2 = aclnnSqrt) const {
    std::vector<char> workspace(size);
    return phase2(workspace.data(), size, executor, nullptr);
  }

  aclnnStatus PlanSqrt(const Tensor& x, const Tensor& out) {
    return aclnnSqrtGetWorkspaceSize(x.get(), out.get(), &size, &executor);
  }

  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
};

}  // namespace laneops::api_test
