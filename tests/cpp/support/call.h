// Runs both phases of an operator as a strict caller would, and checks what it touched.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "laneops/laneops.h"
#include "opdev/op_errno.h"
#include "support/tensor.h"

namespace laneops::test {

// An operator with its arguments. CALL, in support/entry.h, makes one.
struct Call {
  std::function<aclnnStatus(uint64_t* workspace_size, aclOpExecutor** executor)> phase1;
  aclnnStatus (*phase2)(void* workspace, uint64_t workspace_size, aclOpExecutor* executor, aclrtStream stream);
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
};

std::ostream& operator<<(std::ostream& stream, const Call& call);

// Both phases succeed, given a misaligned workspace of exactly the reported size and full of NaNs.
testing::AssertionResult Runs(const Call& call);
// The call runs, and no byte changes but the outputs' elements. This takes a copy of every tensor.
testing::AssertionResult Succeeds(const Call& call);

// Phase 1 gives `status` and a message that has each of `phrases`, and no byte changes.
testing::AssertionResult IsRefused(const Call& call, aclnnStatus status, const std::vector<std::string>& phrases = {});

// Phase 1 succeeds, and phase 2 is refused likewise. Its workspace is `shortfall` bytes smaller than reported.
testing::AssertionResult IsRefusedInPhase2(const Call& call, aclnnStatus status, uint64_t shortfall = 0);

// What phase 1 alone says.
struct Verdict {
  aclnnStatus status;
  std::string message;
  uint64_t workspace_size;
};
Verdict PlanOnly(const Call& call);

// These change a setting of the library until they go out of scope.
class ScopedThreads {
 public:
  explicit ScopedThreads(int count) { EXPECT_EQ(laneopsSetNumThreads(count), ACL_SUCCESS); }
  ~ScopedThreads() { laneopsSetNumThreads(before_); }

 private:
  int before_ = laneopsGetNumThreads();
};

class ScopedSoc {
 public:
  explicit ScopedSoc(const std::string& name) { EXPECT_EQ(laneopsSetSoc(name.c_str()), ACL_SUCCESS) << name; }
  ~ScopedSoc() { laneopsSetSoc(before_.c_str()); }

 private:
  std::string before_ = aclrtGetSocName();
};

}  // namespace laneops::test
