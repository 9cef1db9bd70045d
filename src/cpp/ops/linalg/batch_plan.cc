#include "ops/linalg/batch_plan.h"

#include <algorithm>

#include "loops/transfer.h"

namespace laneops {

void BatchPlan::Run(const Origins& origins, std::byte* workspace) const {
  batch_.ForEachTask(origins, [&](Batch::Runs& runs, int64_t count, int worker) {
    for (;; count -= group_size_) {
      RunGroup(runs, std::min(group_size_, count), workspace + worker * memory_.size());
      if (count <= group_size_) return;
      for (Matrices& run : runs) run.origin += group_size_ * run.stride;
    }
  });
}

void BatchPlan::Schedule(double work, int64_t group_size) {
  group_size_ = group_size;
  batch_.Schedule(work, group_size);
}

int64_t BatchPlan::CopyBytes(DType dtype) const {
  bool converts = false;
  for (int slot = 0; slot < kMaxOperands; ++slot) converts |= !batch_[slot].empty() && batch_[slot].dtype != dtype;
  return converts ? kTransferScratch : 0;
}

}  // namespace laneops
