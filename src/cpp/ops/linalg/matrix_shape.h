// The shape (..., rows, columns) of a batch of matrices.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "runtime/check.h"

namespace laneops {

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

  Dims batch;
  int64_t rows = 0;
  int64_t columns = 0;
};

}  // namespace laneops
