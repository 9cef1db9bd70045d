#include "ops/linalg/spectral/spectral_plan.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "loops/batch.h"
#include "ops/linalg/spectral/direct_method.h"
#include "ops/linalg/spectral/jacobi.h"
#include "ops/linalg/svd/tall_svd.h"
#include "ops/linalg/tuning.h"

namespace laneops {
namespace {

using enum SpectralOperands::Index;

class SpectralPlan final : public Plan {
 public:
  SpectralPlan(const SpectralOutput (&operands)[kCount], bool symmetric, int threads)
      : batch_({operands[kA].view, operands[kValues].view, operands[kLeft].view, operands[kRight].view},
               operands[kA].view->rank() - 2) {
    for (int i = 0; i < kCount; ++i) {
      slots_[i] = operands[i].slot;
      transposes_[i] = operands[i].in_columns;
      if ((kIntegers | DTypeSet{kFloat64}).Has(batch_[i].dtype)) problem_.dtype = kFloat64;
    }
    for (int i = 0; i < kCount; ++i) problem_.converts |= !batch_[i].empty() && batch_[i].dtype != problem_.dtype;
    problem_.symmetric = symmetric;
    problem_.has_vectors = operands[kRight].view != nullptr;
    problem_.rows = std::max(batch_[kA].rows, batch_[kA].columns);
    problem_.columns = std::min(batch_[kA].rows, batch_[kA].columns);
    problem_.left_vectors = transposes_[kLeft] ? batch_[kLeft].columns : batch_[kLeft].rows;

    // In multiply-adds at the speed of Gemm, which a small matrix is far from.
    const auto n = static_cast<double>(problem_.columns);
    const double work = 4 * static_cast<double>(problem_.rows) * n * (n + 16);
    in_lanes_ = JacobiMethod::Suits(problem_, batch_.run_length());
    problem_.threads = batch_.DivideThreads(work, threads);
    if (work < Batch::kSharedWork) problem_.threads = 1;
    if (!in_lanes_ && TallSvd::Suits(problem_)) {
      qr_ = TallSvd::PlanQr(problem_);
      is_whole_ = qr_ != nullptr;
    }
    Workbench bench(problem_, nullptr);
    batch_.Schedule(work, static_cast<int64_t>(RunTask(bench, nullptr, 0)));
    worker_bytes_ = bench.bytes_taken();
  }

  bool is_whole() const { return is_whole_; }

  void Run(const Origins& origins, std::byte* workspace) const override {
    std::byte* ordered[kCount];
    for (int i = 0; i < kCount; ++i) ordered[i] = origins[slots_[i]];
    batch_.ForEachTask(ordered, [&](const Batch::Runs& runs, int64_t count, int worker) {
      Workbench bench(problem_, workspace + worker * worker_bytes_);
      RunTask(bench, runs.data(), static_cast<size_t>(count));
    });
  }

  int64_t workspace_size() const override { return (Checked(worker_bytes_) * batch_.workers()).value(); }
  const char* path() const override {
    return in_lanes_ ? "Jacobi, a matrix per lane" : (qr_ ? "QR, then divide and conquer" : "divide and conquer");
  }

 private:
  // Returns how many matrices go at once. Without any, it only takes the memory.
  size_t RunTask(Workbench& bench, const Matrices* runs, size_t count) const {
    const auto from = [&](size_t first) {
      SpectralOperands operands;
      for (int i = 0; i < kCount; ++i) {
        Matrices& run = operands.all[i] = transposes_[i] ? runs[i].Transposed() : runs[i];
        run.origin += static_cast<int64_t>(first) * run.stride;
      }
      return operands;
    };
    if (in_lanes_) {
      const JacobiMethod jacobi(bench);
      const size_t group = jacobi.group_size();
      for (size_t i = 0; i < count; i += group) jacobi.Run(from(i), std::min(group, count - i));
      return group;
    }
    const DirectMethod direct(bench);
    std::optional<TallSvd> tall;
    if (qr_) tall.emplace(bench, *qr_);
    for (size_t i = 0; i < count; ++i) {
      const SpectralOperands operands = from(i);
      tall ? tall->Run(direct, operands) : direct.Run(operands, direct.Load(operands.a()));
    }
    return 1;
  }

  Batch batch_;
  int slots_[kCount];
  bool transposes_[kCount];
  SpectralProblem problem_;
  FactorizationPtr qr_;
  int64_t worker_bytes_;
  bool in_lanes_;
  bool is_whole_ = true;
};

}  // namespace

Planned FinishSpectral(Check& check, const View& a, bool symmetric, SpectralOutput values, SpectralOutput left,
                       SpectralOutput right) {
  return check.Finish(Cut::Leading(a.shape, a.rank() - 2).ContiguousPieces(tuning::kJacobiRun), [&]() -> PlanPtr {
    // A wide matrix is decomposed as its transpose, whose two sides are exchanged.
    const bool is_wide = a.shape[a.rank() - 2] < a.shape.back();
    const SpectralOutput operands[] = {{&a, 0, is_wide}, values, is_wide ? right : left, is_wide ? left : right};
    PlanPtr plan = MakePlan<SpectralPlan>(operands, symmetric, check.threads());
    return plan && static_cast<SpectralPlan&>(*plan).is_whole() ? std::move(plan) : nullptr;
  });
}

}  // namespace laneops
