// The shape (..., rows, columns) of a batch of matrices.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "ops/linalg/kernels/linalg_kernels.h"
#include "runtime/check.h"

namespace laneops {

// What the solvers take.
inline constexpr DTypeSet kSolverResults = kFloats | kComplexes;
inline constexpr DTypeSet kSolverInputs = kSolverResults | kIntegers | DTypeSet{kBool};

// The dtype to compute in for inputs that promote to `input`. Integers need float64 to stay exact.
constexpr DType SolvedIn(DType input, DType result) {
  return ComputeDType(IsComplex(input),
                      !kSolverResults.Has(input) || RealOf(input) == kFloat64 || RealOf(result) == kFloat64);
}

struct MatrixShape {
  // Refuses an operand of too low a rank. After any failure the shape is (0, 0).
  MatrixShape(Check& check, const Operand& operand) {
    check.MinRank(operand, 2);
    if (!check.ok()) return;
    batch = operand.shape;
    columns = batch.take(batch.size() - 1);
    rows = batch.take(batch.size() - 1);
  }

  // The batch axes, and then `extents`.
  Dims With(std::initializer_list<int64_t> extents) const {
    Dims shape = batch;
    for (const int64_t extent : extents) shape.push_back(extent);
    return shape;
  }

  // Refuses a shape that is not square.
  void ExpectSquare(Check& check, const Operand& operand) const {
    if (rows != columns) check.Fail("{} has shape {}; expected square matrices", {operand.name, operand.shape});
  }

  // The shape of x in `a x = b`. Refuses a `b` that is neither a vector nor a matrix for each matrix of `a`.
  Dims OfSolution(Check& check, const Operand& a, const Operand& b) const {
    Dims b_shape = With({rows});
    Dims x_shape = With({columns});
    if (check.ok() && b.rank() == a.rank()) {
      b_shape.push_back(b.shape.back());
      x_shape.push_back(b.shape.back());
    }
    if (b.shape != b_shape) {
      check.Fail("{} has shape {}; for {} of shape {}, expected {} or that and one more axis",
                 {b.name, b.shape, a.name, a.shape, With({rows})});
    }
    return x_shape;
  }

  // Pieces of more than half the largest group of lanes take the path that the whole batch does.
  Cut BatchCut() const { return Cut::Leading(batch, batch.size()).ContiguousPieces(kMaxLaneGroup / 2 + 1); }

  Dims batch;
  int64_t rows = 0;
  int64_t columns = 0;
};

}  // namespace laneops
