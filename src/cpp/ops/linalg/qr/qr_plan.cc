#include "ops/linalg/qr/qr_plan.h"

#include <algorithm>
#include <utility>

#include "ops/linalg/batch_plan.h"
#include "ops/linalg/qr/factorization.h"

namespace laneops {
namespace {

class QrPlan final : public BatchPlan {
 public:
  QrPlan(const Batch& batch, FactorizationPtr qr) : BatchPlan(batch), qr_(std::move(qr)) {
    Schedule(qr_->problem().work(), qr_->group_size());
    memory_.Reserve(Checked(qr_->state_bytes()) + qr_->scratch_bytes());
  }

  const char* path() const override { return qr_->path(); }

 private:
  void RunGroup(const Batch::Runs& runs, int64_t count, std::byte* state) const override {
    const QrOperands operands = {.a = runs[0], .r = runs[2], .permutation = runs[3].Transposed(), .q = runs[1]};
    const QrMemory memory = {state, state + qr_->state_bytes()};
    qr_->Factor(operands, 0, count, memory);
    if (!operands.q.empty()) qr_->FormQ(operands, 0, count, memory);
  }

  FactorizationPtr qr_;
};

}  // namespace

PlanPtr MakeQrPlan(const View& a, const View* q, const View& r, const View* permutation, bool positive, int threads) {
  Batch batch({&a, q, &r, permutation}, a.rank() - 2);
  const DType dtype = LinalgKernels::Get().Widened(ComputeDType(IsComplex(a.dtype), RealOf(a.dtype) == kFloat64));
  QrProblem problem = {.dtype = dtype,
                       .rows = a.shape[a.rank() - 2],
                       .columns = a.shape.back(),
                       .q_columns = q != nullptr ? q->shape.back() : 0,
                       .positive = positive,
                       .pivoting = permutation != nullptr};
  problem.NoteLayouts({batch[0], batch[1], batch[2], batch[3]});
  FactorizationPtr qr = ChooseFactorization(problem, batch.run_length(), batch.DivideThreads(problem.work(), threads));
  return qr ? MakePlan<QrPlan>(batch, std::move(qr)) : nullptr;
}

}  // namespace laneops
