// Householder reduction of a symmetric matrix to tridiagonal form, or of any other to lower bidiagonal form in its last
// rows. It goes from the last row up, so that what is left always starts where the rows do.
//
// Each step makes one sweep, which applies the reflectors of the step before and gathers the products for its own. A
// blocked reduction has as much arithmetic, and reads the matrix as often or twice as often.
#pragma once

#include <cstddef>

#include "ops/linalg/spectral/workbench.h"

namespace laneops {

// Reflectors I - v v^T. Row i is v, which is zero from entry `shortest + i` on.
struct Reflectors {
  Rows rows;
  size_t count;
  size_t shortest;
};

class Reduction {
 public:
  explicit Reduction(Workbench& bench);

  // Where the matrix is loaded.
  Rows matrix() const { return a_; }
  // Entry i of `below` is at (i, i - 1).
  void Run(double* diagonal, double* below) const;

  Reflectors right() const { return {a_.From(m_ - n_ + kShift + 2), n_ > 2 ? n_ - 2 : 0, 2}; }
  Reflectors left() const { return {left_, n_, m_ - n_ + 1}; }

 private:
  // A right reflector is kept this many rows below the one that it came from, out of the sweeps' reach.
  static constexpr size_t kShift = Sweep::kRowMultiple;

  // v is `scale` times x - beta e, where e is the last axis.
  struct Reflection {
    double beta;
    double scale;
  };

  Reflection Reflect(std::byte* x, size_t length, std::byte* v, size_t width) const;
  void RunSweep(Sweep& sweep, size_t rows) const;
  void Tridiagonalize(double* diagonal, double* below) const;
  void Bidiagonalize(double* diagonal, double* below) const;

  const Workbench& bench_;
  const size_t m_;
  const size_t n_;
  const Rows a_;
  const Rows left_;  // one row serves for all when no vectors are wanted
  const Rows columns_;
  const Rows rows_;
};

}  // namespace laneops
