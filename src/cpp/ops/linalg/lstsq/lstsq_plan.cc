// Least squares. The rank is that of pivoted QR, but most problems need no pivoting to show that it is full, so each
// is solved without it first, and again only if in doubt.
#include "ops/linalg/lstsq/lstsq_plan.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "loops/batch.h"
#include "ops/linalg/lstsq/minimum_norm.h"
#include "ops/linalg/qr/factorization.h"
#include "ops/linalg/qr/lane_qr.h"
#include "ops/linalg/triangular_solver.h"

namespace laneops {
namespace {

enum Slot : uint8_t { kA, kB, kX, kRank };

// How each matrix is first tried.
enum class Attempt : uint8_t { kEmpty, kMinimumNorm, kLanes, kTriangular };

Attempt ChooseAttempt(const QrProblem& problem, int64_t count) {
  if (problem.reflectors() == 0) return Attempt::kEmpty;
  if (problem.rows < problem.columns) return Attempt::kMinimumNorm;
  return SuitsLanes(problem, count) ? Attempt::kLanes : Attempt::kTriangular;
}

// What is left to the minimum-norm solver: after QR, only the triangle.
QrProblem Remainder(QrProblem problem, Attempt attempt) {
  if (attempt == Attempt::kTriangular) problem.rows = problem.columns;
  return problem;
}

class LstsqPlan final : public Plan {
 public:
  LstsqPlan(const Batch& batch, FactorizationPtr qr, Attempt attempt, double rcond)
      : batch_(batch),
        qr_(std::move(qr)),
        attempt_(attempt),
        rcond_(rcond),
        triangular_(qr_->problem().dtype, qr_->problem().columns, qr_->problem().b_columns),
        minimum_norm_(Remainder(qr_->problem(), attempt), rcond) {
    batch_.Schedule(qr_->problem().work(), qr_->group_size());
    if (attempt == Attempt::kEmpty) return;
    const QrProblem& problem = qr_->problem();
    // The stages take turns in the same memory.
    int64_t shared = minimum_norm_.memory_bytes();
    if (attempt != Attempt::kMinimumNorm)
      shared = std::max(shared, (Checked(qr_->scratch_bytes()) + qr_->state_bytes()).value());
    if (attempt == Attempt::kTriangular)
      shared = std::max(shared, (Checked(problem.copy_bytes()) + triangular_.memory_bytes()).value());
    worker_.Reserve(shared);
    if (attempt != Attempt::kTriangular) return;
    r_ = ReserveMatrix(worker_, problem.dtype, problem.columns, problem.columns);
    c_ = ReserveMatrix(worker_, problem.dtype, problem.columns, problem.b_columns);
  }

  void Run(const Origins& origins, std::byte* workspace) const override {
    batch_.ForEachTask(origins, [&](const Batch::Runs& runs, int64_t end, int worker) {
      std::byte* const memory = workspace + worker * worker_.size();
      if (attempt_ == Attempt::kLanes) return SolveInLanes(runs, end, memory);
      for (int64_t index = 0; index < end; ++index) {
        SetRank(runs, index, Solve(runs[kA].From(index), runs[kB].From(index), runs[kX].From(index), memory));
      }
    });
  }

  int64_t workspace_size() const override { return (Checked(worker_.size()) * batch_.workers()).value(); }
  const char* path() const override {
    return attempt_ == Attempt::kMinimumNorm ? "minimum norm by Householder" : qr_->path();
  }

 private:
  static void SetRank(const Batch::Runs& runs, int64_t index, int64_t rank) {
    const auto narrow = static_cast<int32_t>(rank);
    if (!runs[kRank].empty()) std::memcpy(runs[kRank].From(index).origin, &narrow, sizeof narrow);
  }

  QrMemory ForQr(std::byte* memory) const { return {.state = memory + qr_->scratch_bytes(), .scratch = memory}; }

  int64_t Solve(const Matrices& a, const Matrices& b, const Matrices& x, std::byte* memory) const {
    if (attempt_ == Attempt::kEmpty) {
      Clear(x);
      return 0;
    }
    if (attempt_ == Attempt::kMinimumNorm) return minimum_norm_.Solve(a, b, x, memory);
    const QrProblem& problem = qr_->problem();
    const Matrices r = Matrices::Dense(memory + r_, problem.dtype, a.columns, a.columns);
    const Matrices c = Matrices::Dense(memory + c_, problem.dtype, a.columns, b.columns);
    qr_->Factor({.a = a, .b = b, .r = r, .c = c}, 0, 1, ForQr(memory));
    if (ShowsFullRank(triangular_.Solve(r, c, x, memory + problem.copy_bytes(), memory), rcond_)) return a.columns;
    return minimum_norm_.Solve(r, c, x, memory);
  }

  void SolveInLanes(const Batch::Runs& runs, int64_t end, std::byte* memory) const {
    const QrOperands operands = {.a = runs[kA], .b = runs[kB], .c = runs[kX]};
    for (int64_t first = 0; first < end; first += qr_->group_size()) {
      const int64_t count = std::min(qr_->group_size(), end - first);
      double conditions[kMaxLaneGroup];
      static_cast<const LaneQr&>(*qr_).Solve(operands, first, count, ForQr(memory), conditions);
      for (int64_t index = first; index < first + count; ++index) {
        const bool solved = ShowsFullRank(conditions[index - first], rcond_);
        SetRank(runs, index,
                solved ? runs[kA].columns
                       : minimum_norm_.Solve(runs[kA].From(index), runs[kB].From(index), runs[kX].From(index), memory));
      }
    }
  }

  Batch batch_;
  const FactorizationPtr qr_;
  const Attempt attempt_;
  const double rcond_;
  const TriangularSolver triangular_;
  const MinimumNormSolver minimum_norm_;
  WorkspaceLayout worker_;
  int64_t r_ = 0;
  int64_t c_ = 0;
};

}  // namespace

PlanPtr MakeLstsqPlan(const View& a, const View& b, const View& x, const View* rank, DType dtype, double rcond,
                      int threads) {
  Batch batch({&a, &b, &x, rank}, a.rank() - 2);
  QrProblem problem = {.dtype = dtype,
                       .rows = a.shape[a.rank() - 2],
                       .columns = a.shape.back(),
                       .b_columns = b.rank() == a.rank() ? b.shape.back() : 1};
  problem.NoteLayouts({batch[0], batch[1], batch[2]});
  const Attempt attempt = ChooseAttempt(problem, batch.run_length());
  const int sharing = batch.DivideThreads(problem.work(), threads);
  FactorizationPtr qr = attempt == Attempt::kLanes ? MakeFactorization<LaneQr>(problem)
                                                   : ChooseFactorization(problem, batch.run_length(), sharing);
  return qr ? MakePlan<LstsqPlan>(batch, std::move(qr), attempt, rcond) : nullptr;
}

}  // namespace laneops
