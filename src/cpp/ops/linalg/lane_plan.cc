#include "ops/linalg/lane_plan.h"

#include <algorithm>

#include "ops/linalg/batch_plan.h"
#include "ops/linalg/lane_packer.h"
#include "ops/linalg/tuning.h"

namespace laneops {
namespace {

constexpr int kLast = LaneTask::kMaxOperands - 1;

// Packs several groups of lanes at once, so that a conversion is not set up anew for each.
class LanePlan final : public BatchPlan {
 public:
  LanePlan(const Batch& batch, const LaneProblem& problem)
      : BatchPlan(batch), problem_(problem), packer_(problem.dtype) {
    int64_t largest_staged = 0;
    for (int slot = 0; slot <= kLast; ++slot) {
      const Matrices& run = batch[slot];
      const int64_t bytes = packer_.BytesFor(run.rows, run.columns);
      operands_[slot] = InLanes(nullptr, run.rows * LayersOf(slot), run.columns);
      offsets_[slot] = group_bytes_;
      group_bytes_ += bytes * LayersOf(slot);
      if (!run.IsDense(problem.dtype)) largest_staged = std::max(largest_staged, bytes);
    }
    const int64_t size = packer_.kernels().group_size;
    const int64_t groups =
        std::clamp<int64_t>(tuning::kPackedLaneBytes / group_bytes_, 1, CeilDiv(batch.run_length(), size));
    Schedule(problem.work, groups * size);
    memory_.Reserve(CopyBytes(problem.dtype));
    lanes_ = memory_.Reserve(groups * group_bytes_);
    // The kernel and the packer take turns here.
    scratch_ = memory_.Reserve(std::max(groups * largest_staged, packer_.BytesFor(problem.scratch_elements, 1)));
  }

  const char* path() const override { return problem_.path; }

 private:
  int64_t LayersOf(int slot) const { return slot == kLast ? problem_.layers : 1; }

  void RunGroup(const Batch::Runs& runs, int64_t count, std::byte* memory) const override {
    LaneTask task = {.scratch = memory + scratch_, .form = problem_.form, .rule = problem_.rule};
    for (int slot = 0; slot <= kLast; ++slot) {
      task.operands[slot] = operands_[slot];
      task.operands[slot].data = memory + lanes_ + offsets_[slot];
      if (slot < problem_.inputs)
        packer_.Pack(runs[slot], count, {task.operands[slot].data, group_bytes_, task.scratch, memory});
    }
    for (int64_t first = 0; first < count; first += packer_.kernels().group_size) {
      problem_.kernel(task);
      for (LaneMatrix& operand : task.operands) operand.data += group_bytes_;
    }
    for (int slot = problem_.inputs; slot <= kLast; ++slot) {
      if (runs[slot].empty()) continue;
      Matrices layer = runs[slot];
      LaneGroups groups = {memory + lanes_ + offsets_[slot], group_bytes_, task.scratch, memory};
      for (int64_t left = LayersOf(slot); left > 0; --left) {
        packer_.Unpack(groups, layer, count);
        groups.lanes += packer_.BytesFor(layer.rows, layer.columns);
        layer.origin += problem_.layer_stride;
      }
    }
  }

  const LaneProblem problem_;
  const LanePacker packer_;
  LaneMatrix operands_[LaneTask::kMaxOperands];
  int64_t offsets_[LaneTask::kMaxOperands];  // within a group
  int64_t group_bytes_ = 0;
  int64_t lanes_;
  int64_t scratch_;
};

}  // namespace

bool EliminatesInLanes(DType dtype, int64_t side, int64_t columns, int64_t count) {
  const LaneKernels& lanes = LinalgKernels::Get()[dtype].lanes;
  if (SolverKernels::Get()[dtype].solve_lanes == nullptr) return false;
  if (side > tuning::kEliminationLaneSide || columns > tuning::kEliminationLaneColumns) return false;
  return count > lanes.group_size / 2 || side * columns <= tuning::kEliminationEntriesAlone * count;
}

PlanPtr MakeLanePlan(const Batch& batch, const LaneProblem& problem) { return MakePlan<LanePlan>(batch, problem); }

}  // namespace laneops
