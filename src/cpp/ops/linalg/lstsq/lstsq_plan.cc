// Least squares. The rank is that of pivoted QR, but most problems need no pivoting to show that it is full, so each
// is solved without it first, and again only if in doubt.
#include "ops/linalg/lstsq/lstsq_plan.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "loops/gemm/gemm.h"
#include "ops/linalg/batch_plan.h"
#include "ops/linalg/lane_plan.h"
#include "ops/linalg/lstsq/probed_triangle.h"
#include "ops/linalg/pivoted_rows.h"
#include "ops/linalg/qr/factorization.h"
#include "ops/linalg/tuning.h"

namespace laneops {
namespace {

enum Slot : uint8_t { kA, kB, kX, kRank, kRss, kCovariance };

// The QR of A with B or, if A is wide, of its transpose.
QrProblem FirstAttempt(QrProblem problem) {
  if (problem.rows >= problem.columns) return problem;
  std::swap(problem.rows, problem.columns);
  std::swap(problem.b_columns, problem.q_columns);
  problem.seed = Seed::kDense;
  return problem;
}

class LstsqPlan final : public BatchPlan {
 public:
  LstsqPlan(const Batch& batch, FactorizationPtr qr, RankRule rule, int64_t covariance_stride, int threads)
      : BatchPlan(batch),
        qr_(std::move(qr)),
        dtype_(qr_->problem().dtype),
        kernels_(SolverKernels::Get()[dtype_]),
        rule_(rule),
        m_(batch[kA].rows),
        n_(batch[kA].columns),
        k_(std::min(m_, n_)),
        p_(batch[kB].columns),
        has_covariance_(!batch[kCovariance].empty() && m_ > n_),
        covariance_stride_(covariance_stride),
        triangle_(dtype_, k_, p_, has_covariance_, threads),
        rows_(dtype_, k_, k_ > 0 ? n_ : 0, p_, true),
        attempts_(m_ >= n_ || qr_->state_bytes() / 2 <= rows_.memory_bytes()) {
    Schedule(qr_->problem().work());
    const int64_t rss_columns = batch[kRss].empty() ? 0 : p_;
    const int64_t covariance_side = has_covariance_ ? n_ : 0;
    memory_.Reserve(CopyBytes(dtype_));
    WorkspaceLayout attempt;
    attempt.Reserve(attempts_ ? qr_->state_bytes() : 0);
    qr_scratch_ = attempt.Reserve(attempts_ ? qr_->scratch_bytes() : 0);
    conjugate_ = ReserveMatrix(attempt, dtype_, m_ < n_ && IsComplex(dtype_) ? n_ : 0, p_);
    // The QR of a wide matrix is needed again after the substitution.
    substitution_ = m_ < n_ ? attempt.Reserve(triangle_.scratch_bytes()) : 0;
    WorkspaceLayout statistics;
    ReserveMatrix(statistics, dtype_, covariance_side, covariance_side);
    scaled_ = ReserveMatrix(statistics, dtype_, covariance_side, covariance_side);
    gemm_ = statistics.Reserve(has_covariance_ ? GemmWorkspaceSize(dtype_, n_, n_, n_) : 0);
    shared_ =
        memory_.Reserve(std::max({attempt.size(), triangle_.scratch_bytes(), rows_.memory_bytes(), statistics.size()}));
    kept_ = memory_.Reserve(triangle_.state_bytes());
    residual_ = ReserveMatrix(memory_, dtype_, m_ - k_, rss_columns);
    // With room for column_squares to read past the residual.
    sums_ = ReserveMatrix(memory_, kFloat64, 2, rss_columns + kRowBlockBytes);
  }

  const char* path() const override { return attempts_ ? qr_->path() : "pivoted Householder along rows"; }

 private:
  void RunGroup(const Batch::Runs& runs, int64_t /*count*/, std::byte* memory) const override {
    const int64_t rss_columns = runs[kRss].columns;
    const Matrices residual = Matrices::Dense(memory + residual_, dtype_, m_ - k_, rss_columns);
    auto* const rss = reinterpret_cast<double*>(memory + sums_);
    int64_t rank = k_;
    Matrices dropped = residual.RowBlocks(0, 0);
    if (k_ == 0) {
      Clear(runs[kX]);
      if (rss_columns > 0) Copy(runs[kB], residual, memory);
    } else if (!(m_ < n_ ? attempts_ && SolveWide(runs, memory) : SolveTall(runs, residual, memory))) {
      const PivotedSystem system =
          m_ < n_ ? rows_.Load(runs[kA], runs[kB], memory + shared_, memory)
                  : rows_.Load(triangle_.R(memory + kept_), triangle_.C(memory + kept_), memory + shared_, memory);
      rank = SolvePivoted(system, runs[kX], memory);
      if (rank >= 0) dropped = system.b.Block(rank, 0, k_ - rank, rss_columns);
    }

    const auto narrow_rank = static_cast<int32_t>(std::max<int64_t>(rank, 0));
    if (!runs[kRank].empty()) std::memcpy(runs[kRank].origin, &narrow_rank, sizeof narrow_rank);
    if (rss_columns == 0) return;
    kernels_.column_squares(residual, rss);
    kernels_.column_squares(dropped, rss + p_);
    for (int64_t j = 0; j < p_; ++j) rss[j] += rank >= 0 ? rss[p_ + j] : std::numeric_limits<double>::quiet_NaN();
    Copy(Matrices::Dense(memory + sums_, kFloat64, 1, p_), runs[kRss], memory);
    WriteCovariances(runs[kCovariance], has_covariance_ && rank == n_ ? rss : nullptr, memory);
  }

  QrMemory ForQr(std::byte* memory) const { return {memory + shared_, memory + shared_ + qr_scratch_}; }

  // These two return whether the rank is surely full, and write x only then.
  bool SolveTall(const Batch::Runs& runs, const Matrices& residual, std::byte* memory) const {
    std::byte* const kept = memory + kept_;
    qr_->Factor({.a = runs[kA], .b = runs[kB], .r = triangle_.R(kept), .c = triangle_.C(kept), .residual = residual}, 0,
                1, ForQr(memory));
    const ProbedTriangle::Condition condition = triangle_.Solve(kept, memory + shared_);
    if (!((rule_.scales_columns ? condition.scaled : condition.plain) < rule_.ConditionLimit())) return false;
    Copy(triangle_.X(kept), runs[kX], memory);
    return true;
  }

  // With A^T = Q R, the solution is conj(Q) R^-T b. In reverse order, R^T is an upper triangle.
  bool SolveWide(const Batch::Runs& runs, std::byte* memory) const {
    std::byte* const kept = memory + kept_;
    qr_->Factor({.a = runs[kA].Transposed(), .r = triangle_.R(kept).UpsideDown().Transposed().UpsideDown()}, 0, 1,
                ForQr(memory));
    Copy(runs[kB], triangle_.C(kept).UpsideDown(), memory);
    // That bounds the ratio of A's singular values, and so of the pivoted diagonal under either rule.
    const double condition = triangle_.Solve(kept, memory + shared_ + substitution_).plain;
    const auto k = static_cast<double>(k_);
    if (!(condition * static_cast<double>(n_ - k_ + 1) < rule_.ConditionLimit() &&
          condition < tuning::kWideCondition * k * k))
      return false;
    if (p_ == 0) return true;

    const Matrices seed = triangle_.X(kept).UpsideDown();
    const Matrices x = IsComplex(dtype_) ? Matrices::Dense(memory + shared_ + conjugate_, dtype_, n_, p_) : runs[kX];
    Conjugate(seed);
    qr_->FormQ({.seed = seed, .q = x}, 0, 1, ForQr(memory));
    if (!IsComplex(dtype_)) return true;
    Conjugate(x);
    Copy(x, runs[kX], memory);
    return true;
  }

  // Returns the rank, or -1 if the matrix is not finite.
  int64_t SolvePivoted(const PivotedSystem& system, const Matrices& x, std::byte* memory) const {
    const int64_t rank = kernels_.decompose(system, rule_);
    if (rank < 0) FillNaN(x);
    for (int64_t column = 0; rank >= 0 && column < p_; ++column) {
      kernels_.solve_shortest(system, rank, column);
      Copy(Matrices::Dense(system.row, dtype_, n_, 1), x.Block(0, column, n_, 1), memory);
    }
    return rank;
  }

  // rss / (m - n) times R^-1 R^-H for each column of b, or NaN if there is no `rss`.
  void WriteCovariances(Matrices covariance, const double* rss, std::byte* memory) const {
    if (covariance.empty()) return;
    auto* const product = reinterpret_cast<double*>(memory + shared_);
    auto* const scaled = reinterpret_cast<double*>(memory + shared_ + scaled_);
    const auto n = static_cast<size_t>(n_);
    const size_t parts = IsComplex(dtype_) ? 2 : 1;
    if (rss != nullptr) {
      const GemmInput inverse = {triangle_.X(memory + kept_).At(0, p_), static_cast<ptrdiff_t>(p_ + n_), 1};
      Gemm({dtype_,
            n,
            n,
            n,
            inverse,
            {inverse.data, 1, inverse.row_stride, true},
            {product, static_cast<ptrdiff_t>(n), 1}},
           memory + shared_ + gemm_);
      for (size_t i = 0; parts == 2 && i < n; ++i) product[2 * i * (n + 1) + 1] = 0;
    }
    for (int64_t column = 0; column < p_; ++column, covariance.origin += covariance_stride_) {
      if (rss == nullptr) {
        FillNaN(covariance);
        continue;
      }
      const double variance = rss[column] / static_cast<double>(m_ - n_);
      for (size_t i = 0; i < n * n * parts; ++i) scaled[i] = product[i] * variance;
      Copy(Matrices::Dense(memory + shared_ + scaled_, dtype_, n_, n_), covariance, memory);
    }
  }

  const FactorizationPtr qr_;
  const DType dtype_;
  const SolverKernels::ForDType& kernels_;
  const RankRule rule_;
  const int64_t m_;
  const int64_t n_;
  const int64_t k_;
  const int64_t p_;
  const bool has_covariance_;  // one that can be finite
  const int64_t covariance_stride_;
  const ProbedTriangle triangle_;
  const PivotedRows rows_;
  const bool attempts_;  // false if a wide matrix has so few rows that its strips would be mostly padding
  // In the memory, after the scratch of Copy.
  int64_t shared_;  // the first attempt, the second and the covariance take turns here
  int64_t kept_;    // the state of `triangle_`
  int64_t residual_;
  int64_t sums_;
  // In the shared memory.
  int64_t qr_scratch_;
  int64_t conjugate_;
  int64_t substitution_;
  int64_t scaled_;
  int64_t gemm_;
};

}  // namespace

PlanPtr MakeLstsqPlan(const LstsqViews& views, RankRule rule, int threads) {
  const int axes = views.a.rank() - 2;
  // The rss of a matrix is a row, and the batch sees the first of its covariances.
  View rss = views.rss != nullptr ? *views.rss : View();
  View covariance = views.covariance != nullptr ? *views.covariance : View();
  int64_t covariance_stride = 0;
  if (rss.rank() > axes) {
    rss.shape.push_back(std::exchange(rss.shape[axes], 1));
    rss.strides.push_back(rss.strides[axes]);
  }
  const bool has_covariance = views.covariance != nullptr && covariance.count() > 0;
  if (has_covariance && covariance.rank() > axes + 2) {
    covariance.shape.take(axes);
    covariance_stride = covariance.strides.take(axes) * static_cast<int64_t>(SizeOf(covariance.dtype));
  }
  Batch batch({&views.a, &views.b, &views.x, views.rank, views.rss != nullptr ? &rss : nullptr,
               has_covariance ? &covariance : nullptr},
              axes);

  const DType dtype = ComputeDType(IsComplex(views.a.dtype) || IsComplex(views.b.dtype), true);
  QrProblem problem = {
      .dtype = dtype, .rows = batch[kA].rows, .columns = batch[kA].columns, .b_columns = batch[kB].columns};
  problem.NoteLayouts({batch[kA], batch[kB], batch[kX]});
  const int sharing = batch.DivideThreads(problem.work(), threads);
  // The covariances must not outgrow the cache that lanes work in.
  const bool fits = !has_covariance ||
                    (Checked(problem.columns) * problem.columns * problem.b_columns).value() <= tuning::kLaneElements;
  const LaneSolver in_lanes = SolverKernels::Get()[dtype].least_squares_lanes;
  if (in_lanes != nullptr && fits && SuitsLanes(problem, batch.run_length()) &&
      SuitsLanes(FirstAttempt(problem), batch.run_length())) {
    return MakeLanePlan(
        batch, {.path = "least squares, a matrix per lane",
                .dtype = dtype,
                .kernel = in_lanes,
                .inputs = 2,
                .work = problem.work(),
                .rule = rule,
                .scratch_elements = LaneLeastSquaresScratch(problem.reflectors(), problem.columns, problem.b_columns),
                .layers = problem.b_columns,
                .layer_stride = covariance_stride});
  }
  problem.dense = false;  // the triangle's sides are not
  FactorizationPtr qr =
      ChooseFactorization(problem.reflectors() > 0 ? FirstAttempt(problem) : QrProblem{dtype}, 1, sharing);
  return qr ? MakePlan<LstsqPlan>(batch, std::move(qr), rule, covariance_stride, sharing) : nullptr;
}

}  // namespace laneops
