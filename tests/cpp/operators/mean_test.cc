#include <gtest/gtest.h>

#include <cmath>

#include "support/operators.h"
#include "support/random.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

const std::vector<int> kChannelsFirst = {0, 1, 2, 3};
const std::vector<int> kChannelsLast = {0, 2, 3, 1};

// Short, long, narrow and wide reductions, each in both orders.
std::vector<Layout> ImageLayouts() {
  std::vector<Layout> layouts;
  for (const Shape& shape : std::vector<Shape>{{2, 37, 2, 2}, {1, 70, 7, 7}, {1, 3, 5, 41}, {1, 5, 101, 53}}) {
    layouts.insert(layouts.end(), {Permuted(shape, kChannelsFirst), Permuted(shape, kChannelsLast)});
  }
  return layouts;
}

void ExpectSpatialMean(const Tensor& x, aclDataType to) {
  const Tensor out = Tensor::Of(to, {x.shape()[0], x.shape()[1]});
  ASSERT_TRUE(Succeeds(Mean(x, {2, 3}, false, out)));
  EXPECT_TRUE(IsMeanOf(out, x, {2, 3}));
}

// A running float32 sum of ones stops growing at 2^24, and one of tenths drifts long before.
TEST(Mean, OfTwoToThe24EqualValuesDoesNotDrift) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE}) {
    const Shape shape = {1, dtype == ACL_DOUBLE ? 2 : 3, 4096, 4096};
    const Tensor storage = Tensor::Of(dtype, {CountOf(shape)});
    const Tensor one = Tensor::Of(dtype, {1, 1, 1, 1}, {0.1});
    storage.buffer().Repeat(one.data(), SizeOf(dtype));
    const Layout wide_broadcast = Strided({1, 3, 4096, 4096}, {0, 1, 0, 1});
    for (const Layout& layout : {Permuted(shape, kChannelsFirst), Permuted(shape, kChannelsLast), wide_broadcast}) {
      const Shape pooled = {1, layout.shape[1], 1, 1};
      const Tensor out = Tensor::Of(dtype, pooled);
      const Call call = GlobalAveragePool(storage.View(dtype, layout), out);
      ASSERT_TRUE(Runs(call));
      EXPECT_TRUE(IsMeanOf(out, one.BroadcastTo(pooled), {2, 3})) << call;
    }
  }
}

// Each small term is just under half an ulp of the large one, so a running sum loses them all.
TEST(Mean, KeepsSmallTermsAfterALargeOne) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    for (const Layout& layout : ImageLayouts()) {
      const int64_t area = layout.shape[2] * layout.shape[3];
      const Real small = 0.99 * UnitRoundoff(dtype);
      ExpectSpatialMean(Tensor(dtype, layout).Fill([&](int64_t i) { return i % area == 0 ? 1 : small; }), dtype);
    }
  }
}

TEST(Mean, NoSumOverflows) {
  Random random(1);
  for (const aclDataType dtype : kAllDTypes) {
    const aclDataType to = Contains(kFloats + kComplexes, dtype) ? dtype : ACL_FLOAT;
    const Real largest = LargestFinite(dtype);
    for (const Layout& layout : ImageLayouts()) {
      const Tensor x(dtype, layout);
      ExpectSpatialMean(x.Fill([&](int64_t) { return Value(largest, -largest) * Real{0.999}; }), to);
      ExpectSpatialMean(x.Fill([&](int64_t) { return random.OneIn(2) ? largest : -largest; }), to);
    }
  }
}

TEST(Mean, OfTheLargestValueIsFinite) {
  for (const aclDataType dtype : kFloats) {
    for (const Layout& layout : ImageLayouts()) {
      const Tensor x = Tensor(dtype, layout).Fill([&](int64_t) { return LargestFinite(dtype); });
      const Tensor out = Tensor::Of(dtype, {layout.shape[0], layout.shape[1], 1, 1});
      ASSERT_TRUE(Succeeds(GlobalAveragePool(x, out)));
      for (const Value mean : out.Values()) ASSERT_TRUE(std::isfinite(mean.real())) << x;
    }
  }
}

// Scaling the terms down against overflow would lose these.
TEST(Mean, KeepsSubnormalsBesideHugeChannels) {
  Random random(1);
  for (const aclDataType dtype : kFloats) {
    for (const Layout& layout : ImageLayouts()) {
      const int64_t area = layout.shape[2] * layout.shape[3];
      const Tensor x = Tensor(dtype, layout).Fill([&](int64_t i) {
        return i / area % 3 == 1 ? LargestFinite(dtype) : UlpAt(dtype, 0) * random.Between(0, 100);
      });
      ExpectSpatialMean(x, dtype);
    }
  }
}

TEST(Mean, NanAndInfinityStayInTheirChannel) {
  Random random(1);
  const std::vector<std::vector<Value>> intruders = {{NAN}, {}, {INFINITY}, {{0, -INFINITY}}, {INFINITY, -INFINITY}};
  for (const aclDataType dtype : kFloats + kComplexes) {
    for (const Layout& layout : ImageLayouts()) {
      const int64_t area = layout.shape[2] * layout.shape[3];
      const Real ordinary = random.OneIn(2) ? 1 : -LargestFinite(dtype) / 2;
      const Tensor x = Tensor(dtype, layout).Fill([&](int64_t) { return ordinary; });
      for (int64_t channel = 0; channel < x.count() / area; ++channel) {
        for (const Value value : intruders[channel % 5]) x.Set(channel * area + random.Between(0, area - 1), value);
      }
      ExpectSpatialMean(x, dtype);
    }
  }
}

TEST(Mean, IsRoundedOnce) {
  for (const aclDataType to : DTypes{ACL_FLOAT16, ACL_BF16} + kFloat8s) {
    const Real just_above_tie = 1 + UlpAt(to, 1) / 2 + 0x1p-40;
    const Tensor x =
        Tensor::Of(ACL_DOUBLE, {1, 2, 1, 2}, {1, 2 * just_above_tie - 1, 1, 2 * just_above_tie - 1 - 0x1p-38});
    ExpectSpatialMean(x, to);
  }
}

// The length of a row chooses between several kernels.
TEST(Mean, RowsOfEveryLength) {
  Random random(1);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    for (int64_t length = 1; length <= 420; length += length < 100 ? 1 : 7) {
      const Layout dense = Dense({1, random.Between(17, 40), 1, length});
      ExpectSpatialMean(random.Input(dtype, dense.shape, 1, 2).CloneAs(dense, {.fence = Placement::kFenceAfter}),
                        dtype);
    }
  }
}

TEST(Mean, EveryPairOfDTypes) {
  Random random(1);
  for (const aclDataType from : kAllDTypes) {
    for (const aclDataType to : IsComplex(from) ? kComplexes : kFloats + kFloat8s + kComplexes) {
      ExpectSpatialMean(random.Input(from, {2, 19, 5, 7}, -50, 100), to);
      ExpectSpatialMean(random.WildInput(from, {2, 19, 1, 3}), to);
      ExpectSpatialMean(Tensor::Of(from, {2, 3, 0, 7}), to);
    }
  }
}

}  // namespace
}  // namespace laneops::test
