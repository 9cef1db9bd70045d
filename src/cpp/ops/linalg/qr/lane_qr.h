// QR of a group of small matrices at once, one per SIMD lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/qr/factorization.h"

namespace laneops {

class LaneQr final : public Factorization {
 public:
  explicit LaneQr(const QrProblem& problem);

  void Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  void FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  const char* path() const override { return "Householder, a matrix per lane"; }

  // In place of Factor, for matrices that are not wide: writes R^-1 Q^H B to `c`, and each matrix's condition as
  // LaneKernels::solve defines it.
  void Solve(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory, double* condition) const;

 private:
  LaneFactors Factors(QrMemory memory) const;
  // Returns Q^H B, cut to a row per reflector.
  LaneMatrix PackAndFactor(const QrOperands& operands, int64_t first, int64_t count, const LaneMatrix& r,
                           QrMemory memory) const;
  // Between lanes and `count` matrices that are dense. Packing sets the other lanes to zero.
  void Transpose(const Matrices& dense, int64_t count, std::byte* lanes, bool packs) const;
  void Pack(const Matrices& from, int64_t first, int64_t count, std::byte* lanes, std::byte* scratch) const;
  void Unpack(std::byte* lanes, const Matrices& to, int64_t first, int64_t count, std::byte* scratch) const;

  const LaneKernels& kernels_;
  int64_t taus_;  // in the state, after A
  int64_t b_;     // in the scratch, as are the next three
  int64_t permutation_;
  int64_t result_;   // R and then Q, or the scratch of `solve`
  int64_t staging_;  // dense copies of operands that are not
};

}  // namespace laneops
