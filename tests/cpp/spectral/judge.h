// Runs eigh and svd, and judges their results.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>

#include "linalg/matrix.h"
#include "support/call.h"

namespace laneops::test {

// The first three are laneopsSvd's modes.
enum Task : int64_t { kSvdReduced, kSvdComplete, kSvdValues, kEighVectors, kEighValues };

inline bool IsEigh(Task task) { return task >= kEighVectors; }

// A call with its outputs. Eigh's vectors are `u`.
struct Decomposed {
  using MakeOutput = std::function<Tensor(aclDataType dtype, const Shape& shape)>;

  Decomposed(
      const Tensor& a, Task task,
      const MakeOutput& make = [](aclDataType dtype, const Shape& shape) { return Tensor::Of(dtype, shape); });

  Tensor a;
  Task task;
  Tensor u;
  Tensor values;
  Tensor vh;
  testing::AssertionResult ran = testing::AssertionSuccess();
};

// For one matrix of the batch, the values are in order, and LAPACK's ratios of residual and orthogonality are below 30.
testing::AssertionResult IsDecomposition(const Decomposed& result, int64_t index);

testing::AssertionResult SameBits(const Decomposed& actual, const Decomposed& expected);

}  // namespace laneops::test
