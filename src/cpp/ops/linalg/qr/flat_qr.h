// Pivoted QR of a matrix with few rows and many columns, in place in one float64 copy of it.
#pragma once

#include <cstdint>

#include "ops/linalg/pivoted_rows.h"
#include "ops/linalg/qr/factorization.h"

namespace laneops {

class FlatQr final : public Factorization {
 public:
  static bool Suits(const QrProblem& problem);

  explicit FlatQr(const QrProblem& problem);

  void Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  void FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  const char* path() const override { return "pivoted Householder along rows"; }

 private:
  const DType wide_;
  const PivotedRows rows_;  // B starts as the identity, and ends as Q^H
};

}  // namespace laneops
