// Runs QR and least squares, and judges their results.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>

#include "linalg/matrix.h"
#include "support/call.h"

namespace laneops::test {

enum Mode : int64_t { kReduced = 0, kComplete = 1, kOnlyR = 2 };

struct QrOptions {
  Mode mode = kReduced;
  bool positive = false;
  bool pivoting = false;
};

using MakeOutput = std::function<Tensor(aclDataType dtype, const Shape& shape)>;
inline Tensor DenseOutput(aclDataType dtype, const Shape& shape) { return Tensor::Of(dtype, shape); }

// A call of QR with its outputs.
struct Factored {
  // Runs it. `make` is asked for Q, R and the permutation, in that order.
  Factored(const Tensor& a, QrOptions options, const MakeOutput& make = DenseOutput);

  Matrix R(int64_t index) const { return {r, index, r.shape()[r.rank() - 2], r.shape().back()}; }

  Tensor a;
  QrOptions options;
  Tensor q;
  Tensor r;
  Tensor permutation;
  testing::AssertionResult ran = testing::AssertionSuccess();
};

// LAPACK's two ratios are below 30, R is exactly triangular with a real diagonal, and the options are honoured.
// Without Q, R^H R stands in for Q R.
testing::AssertionResult IsQr(const Factored& factored);

// Each matrix of R is that of `expected`, signs included, but for rounding.
testing::AssertionResult HasR(const Factored& factored, const std::function<Matrix(int64_t index)>& expected);

// A call of lstsq with its outputs.
struct Solved {
  Solved(const Tensor& a, const Tensor& b, aclDataType dtype, double rcond = LANEOPS_DEFAULT_RCOND,
         const MakeOutput& make = DenseOutput);

  Tensor x;
  Tensor rank;
  testing::AssertionResult ran = testing::AssertionSuccess();
};

// The difference is at most `tolerance` times the size of `expected`, in the 1-norm.
testing::AssertionResult IsNear(const Matrix& actual, const Matrix& expected, double tolerance);

}  // namespace laneops::test
