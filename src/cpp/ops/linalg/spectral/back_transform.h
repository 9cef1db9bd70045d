// Turns the vectors of a tridiagonal or bidiagonal matrix into those of the matrix that was reduced to it.
#pragma once

#include <cstddef>

#include "ops/linalg/spectral/divide_and_conquer.h"
#include "ops/linalg/spectral/reduction.h"
#include "ops/linalg/spectral/workbench.h"

namespace laneops {

class BackTransform {
 public:
  explicit BackTransform(Workbench& bench);

  // Writes one side's vectors to the rows of `out`: ascending for eigh, and descending for svd. Any rows after those
  // complete the basis.
  void Run(const DivideAndConquer& solver, DivideAndConquer::Side side, const Reflectors& reflectors,
           const Matrices& out) const;

 private:
  void PrepareBlock(const Reflectors& block, Rows y, int worker) const;

  const Workbench& bench_;
  const size_t panel_rows_;
  // Each worker has its own rows of these.
  const Rows panels_;
  const Rows products_;
};

}  // namespace laneops
