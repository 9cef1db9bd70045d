// The choice of scales for blocks: compress and calibrate.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "support/codes.h"

namespace laneops::test {
namespace {

struct Scheme {
  aclDataType codes;
  aclDataType scales = ACL_FLOAT;
  bool symmetric = true;
};

// Of the finite values of a block.
struct Statistics {
  double above = 0;
  double below = 0;
  Real magnitudes = 0;
  int64_t count = 0;
};

std::vector<Statistics> StatisticsOf(const Tensor& x, const Blocks& blocks) {
  std::vector<Statistics> all(CountOf(blocks.counts));
  for (int64_t i = 0; i < x.count(); ++i) {
    const auto value = static_cast<double>(x.Get(i).real());
    if (!std::isfinite(value)) continue;
    Statistics& block = all[blocks.index[i]];
    block = {std::max(block.above, value), std::max(block.below, -value),
             block.magnitudes + std::abs(static_cast<float>(value)), block.count + 1};
  }
  return all;
}

double HighestCode(aclDataType dtype) { return static_cast<double>(Saturated(dtype, INFINITY)); }
double LowestCode(aclDataType dtype) { return static_cast<double>(Saturated(dtype, -INFINITY)); }
bool IsFloat(aclDataType dtype) { return Contains(kFloat8s + DTypes{ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}, dtype); }

Real RoundedUp(aclDataType dtype, double scale) {
  if (dtype == ACL_FLOAT) return static_cast<float>(scale);
  if (dtype == ACL_FLOAT8_E8M0) return std::exp2(std::ceil(std::log2(Real{scale})));
  return *std::ranges::lower_bound(MagnitudesOf(dtype), scale);
}

// For values of ordinary size, and any codes but bits.
Real ExpectedScale(const Scheme& scheme, const Statistics& block, bool uses_every_code) {
  const double larger = std::max(block.above, block.below);
  const double highest = HighestCode(scheme.codes);
  if (larger == 0) return scheme.scales == ACL_FLOAT8_E8M0 ? 0x1p-127 : 1;
  if (!scheme.symmetric)
    return RoundedUp(scheme.scales, (block.above + block.below) / (highest - LowestCode(scheme.codes)));
  if (scheme.scales == ACL_FLOAT8_E8M0 && IsFloat(scheme.codes)) {
    return std::ldexp(1.0, std::ilogb(larger) - std::ilogb(highest));
  }
  if (!uses_every_code) return RoundedUp(scheme.scales, larger / (scheme.codes == ACL_HIFLOAT8 ? 15 : highest));
  if (scheme.scales == ACL_FLOAT8_E8M0) return RoundedUp(scheme.scales, larger / 7);
  const Real scale =
      RoundedUp(scheme.scales, std::max(larger / 8, std::min(block.above, block.below) * (16.0 / 15) / 8));
  return block.above > block.below ? -scale : scale;
}

struct Compressed {
  Compressed(const Tensor& x, const Scheme& scheme, const Blocks& blocks, Random* random = nullptr)
      : blocks(blocks), codes(scheme.codes, x.shape(), random), scales(scheme.scales, blocks.counts, random) {
    if (!scheme.symmetric || scheme.codes == LANEOPS_UINT4) zero_points = Codes(ACL_INT32, blocks.counts, random);
    EXPECT_TRUE(Succeeds(CALL(laneopsCompress, x, blocks.size, scheme.symmetric, Out(codes.tensor()),
                              Out(scales.tensor()), Out(zero_points.tensor()))));
  }

  Tensor Dequantized(aclDataType dtype) const {
    const Tensor out = Tensor::Of(dtype, codes.shape());
    EXPECT_TRUE(Runs(
        CALL(laneopsDequantizeBlocks, codes.tensor(), scales.tensor(), zero_points.tensor(), blocks.size, Out(out))));
    return out;
  }

  Blocks blocks;
  Codes codes;
  Codes scales;
  Codes zero_points;
};

void ExpectRightScales(const Codes& scales, const Codes& zero_points, const Tensor& x, const Scheme& scheme,
                       const Blocks& blocks, bool uses_every_code) {
  const std::vector<Statistics> statistics = StatisticsOf(x, blocks);
  if (scheme.codes == ACL_UINT1) {
    for (int64_t i = 0; i < scales.count(); ++i) {
      const Real mean = statistics[i].magnitudes / std::max<int64_t>(statistics[i].count, 1);
      ASSERT_LE(std::abs(scales.Get(i) - mean), mean * 32 * UnitRoundoff(ACL_FLOAT)) << "block " << i << " of " << x;
    }
    return;
  }
  EXPECT_TRUE(Holds(scales, [&](int64_t i) { return ExpectedScale(scheme, statistics[i], uses_every_code); })) << x;
  if (!zero_points) return;
  EXPECT_TRUE(Holds(zero_points, [&](int64_t i) -> Real {
    if (scheme.symmetric) return 8;
    return static_cast<int>(std::rint(statistics[i].below / static_cast<double>(scales.Get(i))) +
                            LowestCode(scheme.codes));
  }));
}

Scheme AnyScheme(Random& random) {
  Scheme scheme = {random.Pick(kPacked + kPacked + kFloat8s + DTypes{ACL_INT8, ACL_UINT8})};
  if (scheme.codes == ACL_UINT1) return scheme;
  scheme.scales = random.Pick(DTypes{ACL_FLOAT, ACL_BF16, ACL_FLOAT16, ACL_FLOAT8_E8M0});
  scheme.symmetric = IsFloat(scheme.codes) || random.OneIn(2);
  return scheme;
}

// Some blocks have one sign, only zeros, or values that do not count.
Tensor AnyValues(Random& random) {
  const Shape shape = random.AnyShape(random.OneIn(10) ? 40'000 : 1'500, /*min_rank=*/1);
  const double low = random.Pick<double>({-40, -9, -1, 0, 3});
  const Tensor x = random.Input(random.Pick(kFloats), shape, low, low + 20);
  for (int64_t left = random.OneIn(2) ? x.count() / 30 : 0; left > 0; --left) {
    x.Set(random.Between(0, x.count() - 1), random.Pick<Real>({0, -0.0, NAN, INFINITY, -INFINITY}));
  }
  return x;
}

TEST(Compress, FollowsItsRuleAndQuantizesByIt) {
  ForEachSeed(800, [](Random& random) {
    const Tensor x = AnyValues(random);
    const Scheme scheme = AnyScheme(random);
    const Compressed c(x, scheme, Blocks::Any(x.shape(), random), &random);
    ExpectRightScales(c.scales, c.zero_points, x, scheme, c.blocks, Contains({ACL_INT4, LANEOPS_UINT4}, scheme.codes));
    EXPECT_TRUE(Holds(c.codes, [&](int64_t i) {
      if (scheme.codes == ACL_UINT1) return Saturated(ACL_UINT1, Float32At(x, i));
      const int64_t block = c.blocks.index[i];
      const float zero_point = c.zero_points ? static_cast<float>(c.zero_points.Get(block)) : -0.0F;
      return Saturated(scheme.codes, (Float32At(x, i) / static_cast<float>(c.scales.Get(block))) + zero_point);
    }));
  });
}

TEST(Calibrate, FindsAScaleForEachBlock) {
  ForEachSeed(300, [](Random& random) {
    const Tensor x = AnyValues(random);
    Scheme scheme = AnyScheme(random);
    scheme.scales = ACL_FLOAT;
    const Blocks blocks = Blocks::Any(x.shape(), random);
    const Codes scales(ACL_FLOAT, blocks.counts, &random);
    const Codes zero_points = scheme.symmetric ? Codes() : Codes(ACL_INT32, blocks.counts, &random);
    ASSERT_TRUE(Succeeds(CALL(laneopsCalibrateBlocks, x, scheme.codes, blocks.size, scheme.symmetric,
                              Out(scales.tensor()), Out(zero_points.tensor()))));
    ExpectRightScales(scales, zero_points, x, scheme, blocks, /*uses_every_code=*/false);
  });
}

Tensor Gaussian(const Shape& shape) {
  Random random(1);
  return Tensor::Of(ACL_FLOAT, shape).Fill([&](int64_t) {
    return std::sqrt(-2 * std::log(1 - random.Uniform(0, 1))) * std::cos(random.Uniform(0, 2 * std::numbers::pi));
  });
}

TEST(Compress, KeepsGaussianDataAboveItsNoise) {
  const Tensor x = Gaussian({64, 1024});
  const std::pair<Scheme, double> kLeastDecibels[] = {{{ACL_INT4, ACL_BF16}, 21},
                                                      {{LANEOPS_UINT4, ACL_BF16, false}, 21.5},
                                                      {{LANEOPS_UINT4, ACL_BF16}, 21},
                                                      {{ACL_FLOAT4_E2M1, ACL_FLOAT8_E8M0}, 18},
                                                      {{ACL_HIFLOAT8}, 31},
                                                      {{ACL_UINT1}, 4.3}};
  for (const auto& [scheme, least] : kLeastDecibels) {
    const Tensor back = Compressed(x, scheme, Blocks::Along(x.shape(), 1, 32)).Dequantized(ACL_FLOAT);
    double signal = 0;
    double noise = 0;
    for (int64_t i = 0; i < x.count(); ++i) {
      signal += std::pow(Float32At(x, i), 2);
      noise += std::pow(Float32At(back, i) - Float32At(x, i), 2);
    }
    EXPECT_GE(10 * std::log10(signal / noise), least) << "dtype " << scheme.codes;
  }
}

TEST(Compress, NeverBringsAFiniteValueBackInfinite) {
  ForEachSeed(1500, [](Random& random) {
    const aclDataType dtype = random.Pick(DTypes{ACL_FLOAT, ACL_FLOAT16, ACL_BF16});
    const Real largest = LargestFinite(dtype);
    const Tensor x = Tensor::Of(dtype, {40, 3}).Fill([&](int64_t) {
      return random.Pick<Real>({1, -1}) * random.Pick<Real>({largest, largest * random.Uniform(0, 1), 100, 0});
    });
    const Scheme scheme = AnyScheme(random);
    const Tensor back = Compressed(x, scheme, Blocks::Along(x.shape(), 1, 3)).Dequantized(dtype);
    for (int64_t i = 0; i < x.count(); ++i) {
      ASSERT_TRUE(std::isfinite(back.Get(i).real())) << "codes " << scheme.codes << ", scales " << scheme.scales;
    }
  });
}

TEST(Compress, GivesTheSameBitsOnAnyThreads) {
  const Tensor x = Gaussian({301, 1000});
  for (const aclDataType dtype : {ACL_INT4, ACL_UINT1}) {
    const auto compress = [&](int threads) {
      const ScopedThreads scope(threads);
      return Compressed(x, {dtype}, Blocks::Along(x.shape(), 1, dtype == ACL_INT4 ? 32 : 1000));
    };
    const Compressed one = compress(1);
    const Compressed three = compress(3);
    EXPECT_TRUE(SameBits(three.codes.storage(), one.codes.storage()));
    EXPECT_TRUE(SameBits(three.scales.storage(), one.scales.storage()));
  }
}

TEST(Compress, HasDefaultBlocksAndRefusesWhatItCannotDo) {
  const Tensor x = Gaussian({2, 70});
  const auto call = [&](aclDataType dtype, bool symmetric, const Tensor& scales) {
    return CALL(laneopsCompress, x, nullptr, symmetric, Out(Codes(dtype, x.shape()).tensor()), Out(scales), nullptr);
  };
  const Tensor rows = Tensor::Of(ACL_FLOAT, {2, 1});
  EXPECT_TRUE(Succeeds(call(ACL_INT4, true, Tensor::Of(ACL_BF16, {2, 3}))));
  EXPECT_TRUE(Succeeds(call(ACL_INT8, true, rows)));
  EXPECT_TRUE(IsRefused(call(ACL_INT4, true, rows), ACLNN_ERR_PARAM_INVALID, {"scales", "[2, 3]"}));
  EXPECT_TRUE(IsRefused(CALL(laneopsCompress, x, nullptr, false, Out(Codes(ACL_UINT1, x.shape()).tensor()), Out(rows),
                             Out(Tensor::Of(ACL_INT32, {2, 1}))),
                        ACLNN_ERR_PARAM_INVALID, {"symmetric", "bit"}));
  EXPECT_TRUE(
      IsRefused(call(ACL_INT8, true, Tensor::Of(ACL_INT8, {2, 1})), ACLNN_ERR_PARAM_INVALID, {"scales", "int8"}));
  EXPECT_TRUE(IsRefused(call(ACL_INT8, false, rows), ACLNN_ERR_PARAM_NULLPTR, {"zeroPoints"}));
}

}  // namespace
}  // namespace laneops::test
