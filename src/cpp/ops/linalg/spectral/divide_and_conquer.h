// The eigenvalues of a symmetric tridiagonal matrix, or the singular values of a lower bidiagonal one, and their
// vectors, by the divide and conquer of Cuppen and of Gu and Eisenstat.
//
// Two halves meet in a change of rank one: to a diagonal matrix of their eigenvalues, or of their squared singular
// values. That change needs only the first and last entries of their right vectors. These are kept apart and in
// float64, so the values take quadratic time alone, and have the same bits with vectors and without.
//
// A bidiagonal half that does not start at 0 lacks its first row, which is what joins it to the half before. So it has
// a null vector, which is kept first, as a singular value of 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/linalg/spectral/workbench.h"

namespace laneops {

class DivideAndConquer {
 public:
  // A value, with what is known of its vectors.
  struct Pair {
    double value;
    double ends[2];   // the first and last entries of the right vector
    double z;         // in a merge: its weight in the change
    uint32_t row;     // of `vectors`
    uint32_t spare;   // in a merge: the row that it leaves, or its place among the terms
    uint32_t halves;  // in a merge: those in which its vectors are not zero
  };
  enum Side : uint8_t { kRight, kLeft };

  explicit DivideAndConquer(Workbench& bench);

  void Run() const;

  // The matrix. Entry i of `below` is at (i, i - 1).
  double* const diagonal;
  double* const below;
  // The results, ascending.
  Pair* const pairs;
  Rows vectors[2];
  // As large as the problem's matrix if there are vectors, and free for others between runs.
  Rows gathered;

 private:
  class Merge;

  void Solve(size_t begin, size_t end, Crew crew) const;

  const Workbench& bench_;
  const size_t n_;
  const size_t sides_;
  // Merges that run at once have their own parts of these, and their own rows.
  Pair* const spare_pairs_;
  Rows mixtures_;
  Rows arrays_;  // Merge::kArrays rows for each worker
};

}  // namespace laneops
