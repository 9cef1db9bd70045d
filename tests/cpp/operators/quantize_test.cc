// Quantize, and the way there and back: calibrate and dequantize.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "operators/samples.h"
#include "support/operators.h"
#include "support/random.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

// The same scale and zero point, per tensor if `length` is 1 and else for each index of axis 0.
QuantizationParameters Uniform(float scale, std::optional<float> zero_point, int64_t length = 1) {
  const auto repeated = [&](float value) { return Tensor::Of(ACL_FLOAT, {1}, {value}).BroadcastTo({length}).Clone(); };
  return {repeated(scale), zero_point ? repeated(*zero_point) : Tensor()};
}

Tensor Quantized(const Tensor& x, const QuantizationParameters& parameters, aclDataType dtype) {
  const Tensor out = Tensor::Of(dtype, x.shape());
  EXPECT_TRUE(Succeeds(Quantize(x, parameters.scales, parameters.zero_points, parameters.axis, out)));
  EXPECT_TRUE(IsQuantizationOf(out, x, parameters)) << "first scale " << parameters.scales.Get(0).real();
  return out;
}

Tensor Dequantized(const Tensor& q, const QuantizationParameters& parameters, aclDataType dtype) {
  const Tensor out = Tensor::Of(dtype, q.shape());
  EXPECT_TRUE(Succeeds(Dequantize(q, parameters.scales, parameters.zero_points, parameters.axis, out)));
  EXPECT_TRUE(IsDequantizationOf(out, q, parameters));
  return out;
}

QuantizationParameters Calibrated(const Tensor& x, aclDataType dtype, int32_t axis, bool symmetric) {
  const Shape length = {axis == LANEOPS_PER_TENSOR ? 1 : x.shape()[axis]};
  const QuantizationParameters parameters = {Tensor::Of(ACL_FLOAT, length),
                                             symmetric ? Tensor() : Tensor::Of(ACL_INT32, length), axis};
  EXPECT_TRUE(Succeeds(Calibrate(x, dtype, axis, symmetric, parameters.scales, parameters.zero_points)));
  EXPECT_TRUE(IsCalibrationOf(parameters, x, dtype));
  return parameters;
}

// A kernel may estimate, and redo a whole block exactly if any element is in doubt. Among zeros, no element is saved by
// a doubtful neighbour.
void ExpectRightAloneAndTogether(const Tensor& x, float scale, std::optional<float> zero_point, aclDataType dtype) {
  constexpr int64_t kSpacing = 65;
  const QuantizationParameters parameters = Uniform(scale, zero_point);
  const Tensor together = Quantized(x, parameters, dtype);

  const Tensor padded = Tensor::Of(ACL_FLOAT, {x.count() * kSpacing});
  const Layout spaced = {x.shape(), {kSpacing}, 0, padded.count()};
  std::memset(padded.data(), 0, padded.buffer().size());
  for (int64_t i = 0; i < x.count(); ++i) std::memcpy(padded.At(i * kSpacing), x.At(i), sizeof(float));
  const Tensor alone = Tensor::Of(dtype, padded.shape());
  ASSERT_TRUE(Runs(Quantize(padded, parameters.scales, parameters.zero_points, 0, alone)));
  EXPECT_TRUE(SameBits(alone.View(dtype, spaced), together)) << "scale " << scale;
}

// Multiplying by a reciprocal, or fusing the addition, moves some of these across their boundary.
TEST(Quantize, EveryRoundingBoundaryAtManyScales) {
  Random random(1);
  std::vector<float> scales = {1, 3, -7, 0.1F, 1.0F / 255, 0x1.fffffep0F, 0x1p-126F, 3e-41F, 1e-30F, 1e30F, 3e38F};
  while (scales.size() < 24) scales.push_back(static_cast<float>(std::exp2(random.Uniform(-12, 4))));
  for (const aclDataType dtype : kQuantizedDTypes) {
    for (const float scale : scales) {
      for (const std::optional<float> zero_point : {std::optional<float>(), {3}, {-100.25}, {255}}) {
        std::vector<Real> points = TiesOf(dtype);
        for (Real& point : points) point = (point - zero_point.value_or(0)) * scale;
        const Tensor x = Around(points, ACL_FLOAT, 2);
        ExpectRightAloneAndTogether(x, scale, zero_point, dtype);
        if (random.OneIn(3)) Quantized(x, Uniform(scale, zero_point, x.count()), dtype);
      }
    }
  }
}

// One value that is too near a tie for a short cut sends its whole vector the exact way. Here each has one to itself.
TEST(Quantize, LoneValuesNearATie) {
  constexpr int64_t kGap = 65;
  ForEachSeed(60, [](Random& random) {
    const aclDataType dtype = random.Pick(DTypes{ACL_INT8, ACL_UINT8});
    const auto scale = static_cast<float>(std::exp2(random.Uniform(-20, 20)) * (random.OneIn(4) ? -1 : 1));
    const auto zero_point = static_cast<float>(random.Pick<double>({-255, 255, 0, 128, random.Uniform(-255, 255)}));
    const std::vector<Real> ties = TiesOf(dtype);
    const Tensor x = Tensor::Of(ACL_FLOAT, {400 * kGap}).Fill([&](int64_t i) {
      const Real y = i % kGap == 0 ? random.Pick(ties) + (random.Uniform(-12, 12) * 0x1p-16) : 7;
      return (y - zero_point) * scale;
    });
    Quantized(x, Uniform(scale, zero_point), dtype);
  });
}

TEST(Quantize, EveryHalfPrecisionCode) {
  for (const aclDataType from : {ACL_FLOAT16, ACL_BF16}) {
    for (const aclDataType to : kQuantizedDTypes) Quantized(EveryCode(from), Uniform(0.75, std::nullopt), to);
  }
}

TEST(Quantize, SpecialValuesInEveryArgument) {
  using Limits = std::numeric_limits<float>;
  const Tensor specials = Around({0, 1, Limits::min(), 0x1p15, 0x1p31, Limits::max(), INFINITY, NAN}, ACL_FLOAT);
  for (const aclDataType dtype : kQuantizedDTypes) {
    for (const Value scale : specials.Values()) {
      for (const std::optional<float> zero_point : {std::optional<float>(), {0}, {-0.0}, {3e9}, {-INFINITY}, {NAN}}) {
        ExpectRightAloneAndTogether(specials, static_cast<float>(scale.real()), zero_point, dtype);
      }
    }
  }
}

// A row's last block is computed past its end, with the wrong scale, and the next rows must overwrite that.
TEST(Quantize, RowsOfEveryLengthKeepTheirOwnParameters) {
  constexpr int64_t kRows = 7;
  Random random(1);
  const QuantizationParameters parameters = {random.Input(ACL_FLOAT, {kRows}, 0.1, 4),
                                             random.Input(ACL_INT32, {kRows}, -9, 9), 0};
  for (int64_t length = 1; length <= 130; ++length) {
    const Layout dense = Dense({kRows, length});
    const Tensor x = random.Input(ACL_FLOAT, dense.shape, -99, 99).CloneAs(dense, {.fence = Placement::kFenceAfter});
    for (const aclDataType dtype : kQuantizedDTypes)
      Dequantized(Quantized(x, parameters, dtype), parameters, ACL_FLOAT);

    const Tensor before = x.Clone();
    const Tensor in_place = x.View(ACL_INT32, dense);
    ASSERT_TRUE(Succeeds(Quantize(x, parameters.scales, parameters.zero_points, 0, in_place)));
    EXPECT_TRUE(IsQuantizationOf(in_place, before, parameters));
  }
}

TEST(Dequantize, EveryCodeToEveryFloat) {
  for (const aclDataType from : kQuantizedDTypes) {
    const Tensor q = from == ACL_INT32 ? Around(TiesOf(ACL_FLOAT), from) : EveryCode(from);
    for (const aclDataType to : kFloats) {
      for (const float scale : {1.0F, -0.3F, 1e-42F, 3e36F}) {
        Dequantized(q, Uniform(scale, std::nullopt), to);
        Dequantized(q, Uniform(scale, 7), to);
      }
    }
  }
}

TEST(Calibrate, FindsTheExtremeWhereverItIs) {
  for (const aclDataType dtype : kFloats) {
    for (const int64_t n : {1, 2, 3, 7, 16, 33, 130}) {
      const Tensor x = Tensor::Of(dtype, {n, n}).Fill([&](int64_t i) {
        const Real ignored[] = {NAN, INFINITY, -INFINITY};
        return i / n == i % n ? 100 * std::cos(i) : i % 5 < 3 ? ignored[i % 5] : 0.001;
      });
      for (const int32_t axis : {0, 1, LANEOPS_PER_TENSOR}) {
        for (const bool symmetric : {true, false}) Calibrated(x, ACL_INT8, axis, symmetric);
      }
    }
  }
}

TEST(Calibrate, RoundTripIsWithinHalfAStep) {
  ForEachSeed(400, [](Random& random) {
    const aclDataType dtype = random.Pick(DTypes{ACL_INT8, ACL_UINT8, ACL_INT32});
    const bool symmetric = dtype == ACL_INT32 || (dtype == ACL_INT8 && random.OneIn(2));
    const double size = std::exp2(random.OneIn(2) ? random.Uniform(-8, 8) : random.Uniform(-150, 126));
    const double low = size * random.Uniform(-1, 1);
    const Shape shape = random.AnyShape(2000, /*min_rank=*/1);
    if (CountOf(shape) == 0) return;
    const Tensor x = random.Input(random.Pick(kFloats), shape, low, low + size * random.Uniform(0, 1));
    x.Set(0, random.Pick<Real>({NAN, INFINITY, 0, low}));

    const auto axis = random.OneIn(3) ? LANEOPS_PER_TENSOR : static_cast<int32_t>(random.Between(0, x.rank() - 1));
    const QuantizationParameters parameters = Calibrated(x, dtype, axis, symmetric);
    const Tensor back = Dequantized(Quantized(x, parameters, dtype), parameters, ACL_FLOAT);
    const Shape channels = ChannelsOf(x, parameters);
    for (int64_t i = 0; i < x.count(); ++i) {
      const Real value = x.Get(i).real();
      if (!std::isfinite(value)) continue;
      const Real step = parameters.scales.Get(channels[i]).real();
      const Real rounding = 4 * UnitRoundoff(ACL_FLOAT) * (std::abs(value) + 255 * step);
      ASSERT_LE(std::abs(back.Get(i).real() - value), step / 2 + rounding) << "element " << i << " of " << x;
    }
  });
}

}  // namespace
}  // namespace laneops::test
