#include "ops/linalg/solve/solve_plan.h"

#include "ops/linalg/batch_plan.h"
#include "ops/linalg/lane_plan.h"
#include "ops/linalg/solve/strip_lu.h"

namespace laneops {
namespace {

class SolvePlan final : public BatchPlan {
 public:
  SolvePlan(const Batch& batch, MatrixForm form, DType dtype, double work, int threads)
      : BatchPlan(batch), lu_(dtype, batch[2].rows, batch[2].columns, form, CopyBytes(dtype), threads) {
    Schedule(work);
    memory_.Reserve(lu_.memory_bytes());
  }

  const char* path() const override { return "blocked elimination"; }

 private:
  void RunGroup(const Batch::Runs& runs, int64_t /*count*/, std::byte* memory) const override {
    lu_.Solve(runs[0], runs[1], runs[2], memory);
  }

  const StripLu lu_;
};

}  // namespace

PlanPtr MakeSolvePlan(const View& a, const View* b, const View& x, MatrixForm form, DType dtype, int threads) {
  const SolverKernels& kernels = SolverKernels::Get();
  dtype = LinalgKernels::Get().Widened(dtype);
  Batch batch({&a, b, &x}, a.rank() - 2);
  const int64_t n = batch[2].rows;
  const double work = StripLu::Work(n, batch[2].columns, form);
  const int sharing = batch.DivideThreads(work, threads);
  if (EliminatesInLanes(dtype, n, (Checked(n) + batch[2].columns).value(), batch.run_length())) {
    return MakeLanePlan(batch, {"elimination, a matrix per lane", dtype, kernels[dtype].solve_lanes, 2, work, form});
  }
  return MakePlan<SolvePlan>(batch, form, dtype, work, sharing);
}

}  // namespace laneops
