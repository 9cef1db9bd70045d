// Tensors of more than 2^31 elements, which need about 7 GB of memory.
#include <gtest/gtest.h>

#include <cstring>

#include "support/operators.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

constexpr int64_t kWindow = 3000;
constexpr int64_t kCount = ((int64_t{1} << 31) / kWindow + 3) * kWindow;
constexpr int64_t kRows = kCount / 3;
// Both ends, and across the element where a 32-bit index wraps. Each starts a row of a (kRows, 3) matrix.
constexpr int64_t kWindowStarts[] = {0, (int64_t{1} << 31) / kWindow* kWindow, kCount - kWindow};

Tensor Window(const Tensor& tensor, int64_t start) {
  return tensor.View(tensor.dtype(), {{kWindow / 3, 3}, {3, 1}, start, kCount});
}

// x is 0 outside the windows.
class Large : public testing::Test {
 protected:
  Large() {
    std::memset(x_.data(), 0, x_.buffer().size());
    for (const int64_t start : kWindowStarts) {
      Window(x_, start).Fill([&](int64_t i) { return 1 + (start + i) % 251; });
    }
  }

  const Tensor x_ = Tensor::Of(ACL_FLOAT16, {kRows, 3});
};

TEST_F(Large, CastAndSqrt) {
  const Tensor bytes = Tensor::Of(ACL_UINT8, x_.shape());
  ASSERT_TRUE(Runs(Cast(x_, bytes)));
  for (const int64_t start : kWindowStarts) EXPECT_TRUE(IsCastOf(Window(bytes, start), Window(x_, start)));
  ASSERT_TRUE(Runs(InplaceSqrt(x_)));
  for (const int64_t start : kWindowStarts) EXPECT_TRUE(IsSqrtOf(Window(x_, start), Window(bytes, start)));
}

TEST_F(Large, CalibrateQuantizeAndDequantize) {
  const QuantizationParameters parameters = {Tensor::Of(ACL_FLOAT, {3}), {}, 1};
  const Tensor last = Window(x_, kCount - kWindow);
  for (int column = 1; column <= 3; ++column) last.Set(kWindow - column, 300 * column);
  ASSERT_TRUE(Runs(Calibrate(x_, ACL_INT8, 1, /*symmetric=*/true, parameters.scales, {})));
  EXPECT_TRUE(IsCalibrationOf(parameters, last, ACL_INT8));

  const Tensor q = Tensor::Of(ACL_INT8, x_.shape());
  ASSERT_TRUE(Runs(Quantize(x_, parameters.scales, {}, 1, q)));
  for (const int64_t start : kWindowStarts) {
    EXPECT_TRUE(IsQuantizationOf(Window(q, start), Window(x_, start), parameters));
  }
  ASSERT_TRUE(Runs(Dequantize(q, parameters.scales, {}, 1, x_)));
  for (const int64_t start : kWindowStarts) {
    EXPECT_TRUE(IsDequantizationOf(Window(x_, start), Window(q, start), parameters));
  }
}

TEST_F(Large, TransposeAndExpand) {
  const Tensor columns(ACL_UINT8, Permuted(x_.shape(), {1, 0}));
  ASSERT_TRUE(Runs(Copy(x_, columns)));
  const auto rows_of = [&](int64_t start, const Shape& strides) {
    return columns.View(ACL_UINT8, {{kWindow / 3, 3}, strides, start / 3, kCount});
  };
  for (const int64_t start : kWindowStarts) EXPECT_TRUE(IsCastOf(rows_of(start, {1, kRows}), Window(x_, start)));

  const Tensor out = x_.View(ACL_UINT8, Dense(x_.shape()));
  ASSERT_TRUE(Runs(Expand(columns.View(ACL_UINT8, Dense({kRows, 1})), x_.shape(), out)));
  for (const int64_t start : kWindowStarts) EXPECT_TRUE(SameBits(Window(out, start), rows_of(start, {1, 0})));
}

TEST_F(Large, Mean) {
  std::vector<Value> column_means(3);
  for (const int64_t start : kWindowStarts) {
    for (int64_t i = start; i < start + kWindow; ++i) column_means[i % 3] += x_.Get(i) / Real{kRows};
  }
  const Tensor expected = Tensor::Of(ACL_FLOAT, {1, 3}, column_means);
  const Tensor columns = Tensor::Of(ACL_FLOAT, {3});
  const Tensor all = Tensor::Of(ACL_FLOAT, {});
  ASSERT_TRUE(Runs(Mean(x_, {0}, false, columns)));
  ASSERT_TRUE(Runs(Mean(x_, {}, false, all)));
  EXPECT_TRUE(IsMeanOf(columns, expected, {0}));
  EXPECT_TRUE(IsMeanOf(all, expected, {}));
}

}  // namespace
}  // namespace laneops::test
