// What the tests of reductions share: a tensor as rows of exact values, and the cases to try.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "support/call.h"
#include "support/random.h"

namespace laneops::test {

using Row = std::vector<Real>;

// One row for each result of a reduction along `axes`, which are not negative. Both are in row-major order.
std::vector<Row> RowsOf(const Tensor& x, const Shape& axes, bool imaginary = false);
Shape ReducedShape(const Shape& shape, const Shape& axes, bool keep_dims);
Shape AxesFrom(int64_t first, int64_t rank);

Real SumOf(const Row& row);
// The sum of |x - center|^p.
Real PowerSum(const Row& row, Real p, Real center = 0);

// The precision that a float result of `x` is computed with, at least.
Real RoundoffOf(aclDataType x, aclDataType out);

// Whether `actual` is what some number within `error` of `expected` rounds to in `dtype`.
testing::AssertionResult IsNear(Real actual, Real expected, Real error, aclDataType dtype);

// A shape of rank 1 or more with no empty axis. Some have rows, or columns, of several tiles.
Shape SomeShape(Random& random);
Shape SomeAxes(Random& random, int64_t rank);

// The call succeeds, and gives the same bits on one thread and on three.
testing::AssertionResult SucceedsOnAnyThreads(const Call& call);

}  // namespace laneops::test
