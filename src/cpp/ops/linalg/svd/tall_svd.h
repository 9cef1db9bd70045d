// The svd of a tall matrix, from that of its R.
#pragma once

#include <cstdint>

#include "ops/linalg/qr/factorization.h"
#include "ops/linalg/spectral/direct_method.h"
#include "ops/linalg/spectral/workbench.h"

namespace laneops {

class TallSvd {
 public:
  static bool Suits(const SpectralProblem& problem);
  // Plans the QR, and makes `problem` that of R. Null when memory has run out.
  static FactorizationPtr PlanQr(SpectralProblem& problem);

  TallSvd(Workbench& bench, const Factorization& qr);

  void Run(const DirectMethod& direct, const SpectralOperands& operands) const;

 private:
  const Workbench& bench_;
  const Factorization& qr_;
  const QrMemory memory_;
  const Rows r_;       // and later its left vectors
  const Rows scaled_;  // touched only if the matrix is near either end of its dtype's range
};

}  // namespace laneops
