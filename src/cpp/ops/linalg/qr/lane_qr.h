// QR of a group of small matrices at once, one per SIMD lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/lane_packer.h"
#include "ops/linalg/qr/factorization.h"

namespace laneops {

class LaneQr final : public Factorization {
 public:
  explicit LaneQr(const QrProblem& problem);

  void Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  void FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  const char* path() const override { return "Householder, a matrix per lane"; }

 private:
  LaneFactors Factors(QrMemory memory) const;
  LaneGroups GroupAt(std::byte* lanes, QrMemory memory) const {
    return {lanes, 0, memory.scratch + staging_, memory.scratch};
  }

  const LanePacker packer_;
  int64_t taus_;  // in the state, after A
  int64_t b_;     // in the scratch, as are the next three
  int64_t permutation_;
  int64_t result_;   // R and then Q
  int64_t staging_;  // dense copies of operands that are not
};

}  // namespace laneops
