// Blocked, left-looking Householder QR of one matrix.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "core/function_ref.h"
#include "ops/linalg/qr/factorization.h"
#include "ops/linalg/strip_sweep.h"

namespace laneops {

class StripQr final : public Factorization {
 public:
  // Allocates nothing. With one thread, a problem with fewer columns needs no more memory.
  StripQr(const QrProblem& problem, int threads);

  void Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  void FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const override;
  const char* path() const override { return problem_.pivoting ? "pivoted Householder" : "blocked Householder"; }

 private:
  // With the memory to work on it in. The strips of B are numbered after those of A.
  struct Bundle : laneops::Bundle {
    QrMemory memory;
  };

  void ForEachBundle(int64_t begin, int64_t end, QrMemory memory, FunctionRef<void(const Bundle&)> body) const;
  std::byte* Transient(const Bundle& bundle, int64_t strip) const;
  Panel PanelAt(QrMemory memory, int64_t strip) const;

  void FactorPivoted(const QrOperands& operands, int64_t index, QrMemory memory) const;
  // `ready` counts the panels that have become block reflectors.
  void FactorBundle(const QrOperands& operands, int64_t index, const Bundle& bundle, std::atomic<int64_t>& ready) const;
  void FinishPanel(const Panel& panel, bool has_targets) const;
  void StoreR(std::byte* strip, const Matrices& r, int64_t index, QrMemory memory) const;
  void FormBundleOfQ(const QrOperands& operands, int64_t index, const Bundle& bundle) const;

  const Strips strips_;
  const StripKernels& kernels_;
  const int64_t panels_;
  const int64_t a_strips_;
  const int64_t all_strips_;
  const StripSweep sweep_;
  int64_t worker_bytes_;  // the scratch of one thread: that of Copy, then a bundle
  // In the state, after the strips.
  int64_t triangles_;
  int64_t permutation_;
};

}  // namespace laneops
