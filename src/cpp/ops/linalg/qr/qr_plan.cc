#include "ops/linalg/qr/qr_plan.h"

#include <algorithm>
#include <utility>

#include "loops/batch.h"
#include "ops/linalg/qr/factorization.h"

namespace laneops {
namespace {

class QrPlan final : public Plan {
 public:
  QrPlan(const Batch& batch, FactorizationPtr qr) : batch_(batch), qr_(std::move(qr)) {
    batch_.Schedule(qr_->problem().work(), qr_->group_size());
  }

  void Run(const Origins& origins, std::byte* workspace) const override {
    batch_.ForEachTask(origins, [&](const Batch::Runs& runs, int64_t end, int worker) {
      const QrOperands operands = {.a = runs[0], .r = runs[2], .permutation = runs[3].Transposed(), .q = runs[1]};
      std::byte* const state = workspace + worker * worker_bytes().value();
      const QrMemory memory = {state, state + qr_->state_bytes()};
      for (int64_t first = 0; first < end; first += qr_->group_size()) {
        const int64_t count = std::min(qr_->group_size(), end - first);
        qr_->Factor(operands, first, count, memory);
        if (!operands.q.empty()) qr_->FormQ(operands, first, count, memory);
      }
    });
  }

  int64_t workspace_size() const override { return (worker_bytes() * batch_.workers()).value(); }
  const char* path() const override { return qr_->path(); }

 private:
  Checked worker_bytes() const { return Checked(qr_->state_bytes()) + qr_->scratch_bytes(); }

  Batch batch_;
  FactorizationPtr qr_;
};

}  // namespace

PlanPtr MakeQrPlan(const View& a, const View* q, const View& r, const View* permutation, bool positive, int threads) {
  Batch batch({&a, q, &r, permutation}, a.rank() - 2);
  const DType dtype = ComputeDType(IsComplex(a.dtype), RealOf(a.dtype) == kFloat64);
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
