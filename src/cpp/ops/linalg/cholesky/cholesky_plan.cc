#include "ops/linalg/cholesky/cholesky_plan.h"

#include <atomic>
#include <cmath>

#include "ops/linalg/batch_plan.h"
#include "ops/linalg/lane_plan.h"
#include "ops/linalg/strip_sweep.h"

namespace laneops {
namespace {

// The strips hold the transposes, so each is a block of rows of A and then of L.
class CholeskyPlan final : public BatchPlan {
 public:
  CholeskyPlan(const Batch& batch, DType dtype, double work, int threads)
      : BatchPlan(batch),
        kernels_(SolverKernels::Get()[dtype]),
        side_(batch[0].rows),
        strips_(dtype, side_),
        panels_(strips_.CountFor(side_)),
        sweep_(strips_, panels_, work, threads),
        copy_bytes_(CopyBytes(dtype)) {
    Schedule(work);
    memory_.Reserve(Checked(panels_) * strips_.bytes());
    scratch_ = memory_.Reserve(copy_bytes_ * sweep_.workers());
  }

  const char* path() const override { return "blocked Cholesky"; }

 private:
  void RunGroup(const Batch::Runs& runs, int64_t /*count*/, std::byte* memory) const override {
    const Matrices& l = runs[1];
    const auto apply = [&](int64_t panel, int64_t strip) {
      kernels_.cholesky(strips_.PanelOf(strips_.At(memory, panel), panel, side_), strips_.At(memory, strip),
                        strips_.ColumnsIn(strip, side_));
    };
    std::atomic<int64_t> ready = 0;
    sweep_.ForEachBundle(0, panels_, [&](const Bundle& bundle) {
      std::byte* const scratch = memory + scratch_ + bundle.worker * copy_bytes_;
      for (int64_t strip = bundle.begin; strip < bundle.end; ++strip) {
        strips_.LoadUpper(runs[0].Transposed(), strip, strips_.At(memory, strip), scratch);
      }
      StripSweep::Advance(bundle, panels_, ready, [&](int64_t panel) { apply(panel, panel); }, apply);
      for (int64_t strip = bundle.begin; strip < bundle.end; ++strip) {
        const int64_t first = strip * strips_.width();
        const int64_t end = first + strips_.ColumnsIn(strip, side_);
        strips_.Store(strips_.At(memory, strip), l.Transposed().RowBlocks(0, end), strip, scratch);
        if (end < side_) Clear(l.Block(first, end, end - first, side_ - end));
      }
    });
    // Whatever went wrong has reached the last pivot.
    const Matrices last_row = strips_.Rows(strips_.At(memory, panels_ - 1), side_ - 1, 1, strips_.width());
    if (std::isnan(last_row.Real(0, (side_ - 1) % strips_.width()))) FillNaN(l);
  }

  const SolverKernels::ForDType& kernels_;
  const int64_t side_;
  const Strips strips_;
  const int64_t panels_;
  const StripSweep sweep_;
  const int64_t copy_bytes_;
  int64_t scratch_;
};

}  // namespace

PlanPtr MakeCholeskyPlan(const View& a, const View& l, DType dtype, int threads) {
  const SolverKernels& kernels = SolverKernels::Get();
  dtype = LinalgKernels::Get().Widened(dtype);
  Batch batch({&a, &l}, a.rank() - 2);
  const int64_t n = a.shape.back();
  const double work = static_cast<double>(n) * static_cast<double>(n) * static_cast<double>(n) / 6;
  const int sharing = batch.DivideThreads(work, threads);
  if (EliminatesInLanes(dtype, n, n, batch.run_length())) {
    return MakeLanePlan(batch, {"Cholesky, a matrix per lane", dtype, kernels[dtype].cholesky_lanes, 1, work});
  }
  return MakePlan<CholeskyPlan>(batch, dtype, work, sharing);
}

}  // namespace laneops
