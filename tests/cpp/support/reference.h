// What each operator must give, worked out one element at a time. Every check takes the result first.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>

#include "support/tensor.h"

namespace laneops::test {

// `x` is broadcast to the shape of `out`.
testing::AssertionResult IsCastOf(const Tensor& out, const Tensor& x);
testing::AssertionResult IsSqrtOf(const Tensor& out, const Tensor& x);

struct QuantizationParameters {
  Tensor scales;
  Tensor zero_points;
  int32_t axis = 0;
};
testing::AssertionResult IsQuantizationOf(const Tensor& out, const Tensor& x, const QuantizationParameters& parameters);
testing::AssertionResult IsDequantizationOf(const Tensor& out, const Tensor& q,
                                            const QuantizationParameters& parameters);
// The calibration is symmetric if there are no zero points.
testing::AssertionResult IsCalibrationOf(const QuantizationParameters& parameters, const Tensor& x, aclDataType dtype);

// No axes means all.
Shape ReducedShape(const Shape& shape, const Shape& axes, bool keep_dims);
testing::AssertionResult IsMeanOf(const Tensor& out, const Tensor& x, const Shape& axes);

// For each element of `shape` in row-major order, the number of its group when `axes` are reduced.
Shape GroupsOf(const Shape& shape, const Shape& axes);
// For each element of `x`, the number of its scale.
Shape ChannelsOf(const Tensor& x, const QuantizationParameters& parameters);

}  // namespace laneops::test
