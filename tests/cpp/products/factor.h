// Operands of products, plain or compressed, and what their product must be.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "support/codes.h"

namespace laneops::test {

struct Factor {
  static Factor Of(const Tensor& plain);
  // Any finite values, in any layout that the dtype allows, or else a dense one.
  static Factor Plain(aclDataType dtype, const Shape& shape, Random& random);
  static Factor Compressed(aclDataType dtype, const Shape& shape, const Shape& block, bool has_zero_points,
                           Random& random);

  Shape shape;
  std::vector<Value> values;  // dequantized
  Tensor tensor;
  Tensor scales;
  Tensor zero_points;
  std::optional<Shape> block;
};

struct Product {
  Shape shape() const;
  Call Into(const Tensor& out) const;
  // Compares with sums in long double. Integers must be exact, and floats within the bound of their rounding errors.
  testing::AssertionResult IsIn(const Tensor& out) const;

  Factor a;
  Factor b;
  bool transpose_b = false;
  Tensor bias;
};

}  // namespace laneops::test
