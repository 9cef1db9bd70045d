#include "ops/linalg/spectral/spectral_plan.h"

#include <algorithm>
#include <utility>

#include "loops/batch.h"
#include "ops/linalg/spectral/direct_method.h"
#include "ops/linalg/spectral/jacobi.h"
#include "ops/linalg/svd/tall_svd.h"
#include "ops/linalg/tuning.h"

namespace laneops {
namespace {

// The operands, in the order of SpectralOperands.
enum { kA, kValues, kLeft, kRight, kOperands };
using Operands = std::array<SpectralOutput, kOperands>;

// A wide matrix is decomposed as its transpose, whose two sides are exchanged.
class SpectralPlan final : public Plan {
 public:
  SpectralPlan(const Operands& operands, bool symmetric, int threads)
      : operands_(operands),
        batch_({operands[kA].view, operands[kValues].view, operands[kLeft].view, operands[kRight].view},
               operands[kA].view->rank() - 2) {
    Batch::Runs runs;
    for (int i = 0; i < kOperands; ++i) {
      runs[i] = batch_[i];
      if (runs[i].dtype == kFloat64 || kIntegers.Has(runs[i].dtype)) problem_.dtype = kFloat64;
    }
    for (int i = 0; i < kOperands; ++i) problem_.converts |= !runs[i].empty() && runs[i].dtype != problem_.dtype;
    const SpectralOperands shapes = Orient(runs);
    problem_.symmetric = symmetric;
    problem_.has_vectors = operands[kRight].view != nullptr;
    problem_.rows = shapes.a.rows;
    problem_.columns = shapes.a.columns;
    problem_.left_vectors = shapes.left.rows;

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
    const Sizes sizes = RunTask(nullptr, {}, 0);
    worker_bytes_ = sizes.bytes;
    batch_.Schedule(work, sizes.group);
  }

  bool is_whole() const { return is_whole_; }

  void Run(const Origins& origins, std::byte* workspace) const override {
    std::byte* ordered[kMaxOperands] = {};
    for (int i = 0; i < kOperands; ++i) ordered[i] = origins[operands_[i].slot];
    batch_.ForEachTask(ordered, [&](const Batch::Runs& runs, int64_t count, int worker) {
      RunTask(workspace + worker * worker_bytes_, Orient(runs), count);
    });
  }

  int64_t workspace_size() const override { return (Checked(worker_bytes_) * batch_.workers()).value(); }
  const char* path() const override {
    return in_lanes_ ? "Jacobi, a matrix per lane" : (qr_ ? "QR, then divide and conquer" : "divide and conquer");
  }

 private:
  struct Sizes {
    int64_t bytes;
    int64_t group;
  };

  SpectralOperands Orient(const Batch::Runs& runs) const {
    Matrices oriented[kOperands];
    for (int i = 0; i < kOperands; ++i) oriented[i] = operands_[i].in_columns ? runs[i].Transposed() : runs[i];
    return {oriented[kA], oriented[kValues], oriented[kLeft], oriented[kRight]};
  }

  // Without matrices it only measures.
  Sizes RunTask(std::byte* memory, const SpectralOperands& operands, int64_t count) const {
    Workbench bench(problem_, memory);
    if (in_lanes_) {
      const JacobiMethod jacobi(bench);
      const int64_t group = jacobi.group_size();
      for (int64_t i = 0; i < count; i += group) jacobi.Run(operands.From(i), std::min(group, count - i));
      return {bench.bytes_taken(), group};
    }
    const DirectMethod direct(bench);
    if (qr_) {
      const TallSvd tall(bench, *qr_);
      for (int64_t i = 0; i < count; ++i) tall.Run(direct, operands.From(i));
    } else {
      for (int64_t i = 0; i < count; ++i) direct.Run(operands.From(i), direct.Load(operands.a.From(i)));
    }
    return {bench.bytes_taken(), 1};
  }

  const Operands operands_;  // whose views last only for phase 1
  Batch batch_;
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
    const bool is_wide = a.shape[a.rank() - 2] < a.shape.back();
    if (is_wide) std::swap(left, right);
    PlanPtr plan =
        MakePlan<SpectralPlan>(Operands{{{&a, 0, is_wide}, values, left, right}}, symmetric, check.threads());
    return plan && static_cast<SpectralPlan&>(*plan).is_whole() ? std::move(plan) : nullptr;
  });
}

}  // namespace laneops
