#include "ops/linalg/svd/tall_svd.h"

#include <cmath>

#include "ops/linalg/tuning.h"

namespace laneops {

// QR would not shorten the work on a complete U.
bool TallSvd::Suits(const SpectralProblem& problem) {
  const auto m = static_cast<double>(problem.rows);
  const auto n = static_cast<double>(problem.columns);
  return problem.left_vectors <= problem.columns && m >= tuning::kTallSvdAspect * n && m * n >= tuning::kTallSvdEntries;
}

FactorizationPtr TallSvd::PlanQr(SpectralProblem& problem) {
  const QrProblem qr = {.dtype = problem.dtype,
                        .rows = problem.rows,
                        .columns = problem.columns,
                        .q_columns = problem.left_vectors,
                        .seed = Seed::kDense,
                        .converts = problem.converts};
  problem.rows = problem.columns;
  return ChooseFactorization(qr, 1, problem.threads);
}

TallSvd::TallSvd(Workbench& bench, const Factorization& qr)
    : bench_(bench),
      qr_(qr),
      memory_{bench.TakeBytes(qr.state_bytes()), bench.TakeBytes(qr.scratch_bytes())},
      r_(bench.TakeRows(bench.problem.columns, bench.problem.columns)),
      scaled_(bench.TakeRows(qr.problem().rows, bench.problem.columns)) {}

void TallSvd::Run(const DirectMethod& direct, const SpectralOperands& operands) const {
  const auto n = static_cast<size_t>(bench_.problem.columns);
  const Matrices r = bench_.AsMatrix(r_, n, n);
  QrOperands qr = {.a = operands.a(), .r = r, .seed = r, .q = operands.left().Transposed()};
  qr_.Factor(qr, 0, 1, memory_);
  double factor = direct.Load(r);
  double earlier_factor = 1;
  // R has overflowed, or lost bits to underflow.
  if (!(factor < kSpectralScale * (bench_.size == sizeof(double) ? 0x1p900 : 0x1p80))) {
    earlier_factor = bench_.Load(operands.a(), scaled_);
    if (std::isnan(earlier_factor)) return Workbench::Spoil(operands);
    qr.a = bench_.AsMatrix(scaled_, static_cast<size_t>(qr.a.rows), n);
    qr_.Factor(qr, 0, 1, memory_);
    factor = direct.Load(r);
  }
  SpectralOperands of_r = operands;
  if (!operands.left().empty()) of_r.all[SpectralOperands::kLeft] = r.Transposed();
  direct.Run(of_r, factor, earlier_factor);
  if (!operands.left().empty()) qr_.FormQ(qr, 0, 1, memory_);
}

}  // namespace laneops
