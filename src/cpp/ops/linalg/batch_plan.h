// The plan of an operator that treats each matrix of a batch alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/batch.h"
#include "runtime/plan.h"

namespace laneops {

class BatchPlan : public Plan {
 public:
  void Run(const Origins& origins, std::byte* workspace) const final;
  int64_t workspace_size() const final { return (Checked(memory_.size()) * batch_.workers()).value(); }

 protected:
  explicit BatchPlan(const Batch& batch) : batch_(batch) {}

  // `work` is the multiply-adds of one matrix.
  void Schedule(double work, int64_t group_size = 1);
  // The scratch that Copy needs to bring the operands to `dtype` and back.
  int64_t CopyBytes(DType dtype) const;

  // Works on the first `count` matrices of each run, which are at most a group.
  virtual void RunGroup(const Batch::Runs& runs, int64_t count, std::byte* memory) const = 0;

  Batch batch_;
  WorkspaceLayout memory_;  // of one worker

 private:
  int64_t group_size_ = 1;
};

}  // namespace laneops
