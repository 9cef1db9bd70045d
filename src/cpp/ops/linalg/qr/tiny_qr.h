// QR of real square matrices of side 2 to 4, by one unrolled kernel that also forms Q.
#pragma once

#include <cstdint>

#include "ops/linalg/qr/factorization.h"

namespace laneops {

class TinyQr final : public Factorization {
 public:
  static bool Suits(const QrProblem& problem);

  TinyQr(const QrProblem& problem, int64_t count);

  void Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  void FormQ(const QrOperands& /*operands*/, int64_t /*first*/, int64_t /*count*/, QrMemory /*memory*/) const override {
  }
  const char* path() const override { return "unrolled Householder, a matrix per lane"; }

 private:
  int64_t staging_bytes_;  // the state has this much for each of A, Q and R, in case they are not dense
};

}  // namespace laneops
