#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "operators/samples.h"
#include "support/operators.h"
#include "support/random.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

const DTypes kWideRealDTypes = {ACL_FLOAT, ACL_DOUBLE, ACL_INT32, ACL_UINT32, ACL_INT64, ACL_UINT64};

void ExpectCast(const Tensor& x, aclDataType to) {
  const Tensor out = Tensor::Of(to, x.shape());
  ASSERT_TRUE(Succeeds(Cast(x, out)));
  EXPECT_TRUE(IsCastOf(out, x));
}

TEST(Cast, EveryNarrowCodeToEveryDType) {
  for (const aclDataType from : kNarrowDTypes) {
    const Tensor x = EveryCode(from);
    for (const aclDataType to : kAllDTypes) ExpectCast(x, to);
  }
}

// A neighbour of a tie rounds the wrong way if it passes through a dtype in between.
TEST(Cast, RoundsOnceAtEveryTie) {
  for (const aclDataType to : kFloats + kFloat8s) {
    const std::vector<Real> ties = TiesOf(to);
    std::vector<Real> whole_ties;
    std::copy_if(ties.begin(), ties.end(), std::back_inserter(whole_ties),
                 [](Real tie) { return tie >= 1 && tie <= 0x1p64 && tie == std::trunc(tie); });
    for (const aclDataType from : kWideRealDTypes) ExpectCast(Around(IsInteger(from) ? whole_ties : ties, from), to);
  }
}

TEST(Cast, RoundsOnceToAndFromComplex) {
  for (const aclDataType from : kWideRealDTypes) ExpectCast(Around(TiesOf(ACL_FLOAT), from), ACL_COMPLEX64);
  for (const aclDataType to : kFloat8s + DTypes{ACL_FLOAT16, ACL_COMPLEX64}) {
    const Tensor parts = Around(TiesOf(PartOf(to)), ACL_DOUBLE);
    ExpectCast(parts.View(ACL_COMPLEX128, Dense({parts.count() / 2})), to);
  }
}

TEST(Cast, TruncatesSaturatesAndWrapsAtEveryPowerOfTwo) {
  std::vector<Real> points = {0, INFINITY, NAN};
  for (Real power = 0.25; power <= 0x1p66; power *= 2) points.insert(points.end(), {power - 1, power - 0.5, power});
  for (const aclDataType from : kWideRealDTypes) {
    for (const aclDataType to : kAllDTypes) ExpectCast(Around(points, from, 2), to);
  }
}

// A block of small values takes a short cut, which a single large one must rule out, wherever it is in the block.
TEST(Cast, LoneLargeValuesAmongSmallOnes) {
  constexpr int64_t kGap = 65;
  for (const aclDataType from : {ACL_FLOAT, ACL_DOUBLE, ACL_INT64}) {
    const Tensor large = Around({0x1p31, 0x1p32, 0x1p51, 0x1p52, 0x1p53, 0x1p63, INFINITY, NAN}, from, 2);
    const Tensor x = Tensor::Of(from, {large.count() * kGap}).Fill([&](int64_t i) {
      return i % kGap == 0 ? large.Get(i / kGap) : Value(300 * std::sin(i));
    });
    for (const aclDataType to : kAllDTypes) ExpectCast(x, to);
  }
}

TEST(Cast, AnyNonZeroPartGivesTrue) {
  for (const aclDataType from : kComplexes) {
    const Real tiny = UlpAt(from, 0);
    ExpectCast(Tensor::Of(from, {6}, {{0, 0}, {-0.0, -0.0}, {tiny, 0}, {0, tiny}, {0, NAN}, {1, -1}}), ACL_BOOL);
  }
}

TEST(Cast, EveryPairOfDTypesAtEveryTailLength) {
  Random random(1);
  for (const aclDataType from : kAllDTypes) {
    const Tensor values = random.WildInput(from, {131}).Clone();
    for (int64_t length = 1; length <= values.count(); length += length < 34 ? 1 : 31) {
      const Tensor x = values.View(from, Dense({length})).CloneAs(Dense({length}), {.fence = Placement::kFenceAfter});
      for (const aclDataType to : kAllDTypes) ExpectCast(x, to);
    }
  }
}

TEST(Expand, KeepsEveryBit) {
  for (const aclDataType dtype : kNarrowDTypes) {
    const Tensor codes = EveryCode(dtype);
    const Tensor x = codes.View(dtype, Dense({codes.count(), 1}));
    const Tensor out = Tensor::Of(dtype, {codes.count(), 3});
    ASSERT_TRUE(Succeeds(Expand(x, Shape{-1, 3}, out)));
    EXPECT_TRUE(SameBits(out, x.BroadcastTo(out.shape())));
  }
}

// A block that takes more than a row copy to make is made once, and copied from the output.
TEST(Expand, RepeatsBlocksOfAnyLayout) {
  Random random(1);
  for (const aclDataType dtype : {ACL_UINT8, ACL_FLOAT, ACL_COMPLEX128}) {
    for (const Shape& strides :
         {Shape{999, 0, 0, -1}, {999, 0, 1, 0}, {999, 0, 1, 20}, {0, 0, -1, 20}, {-999, 0, 40, 2}}) {
      for (const Shape& size : {Shape{3, 9, 17, 19}, {2, 300, 2, 2}, {2, 130, 1, 10}}) {
        const Layout layout = Strided(size, strides);
        const Tensor x = random.WildInput(dtype, {layout.storage}).Clone().View(dtype, layout);
        const Tensor out(dtype, Dense(size), random.AnyPlacement());
        ASSERT_TRUE(Succeeds(Expand(x, size, out)));
        EXPECT_TRUE(SameBits(out, x));
      }
    }
  }
}

// Each element size has kernels of its own for a few channels, and rows a power of two apart are tiled differently.
TEST(Copy, BetweenPlanesAndPixels) {
  Random random(1);
  std::vector<Shape> shapes = {{1, 130, 512}, {1, 256, 67}};
  for (const int64_t channels : {2, 3, 4, 5, 6, 7, 8, 9, 16, 17}) {
    for (const int64_t pixels : {15, 16, 33, 64, 65, 1100}) shapes.push_back({2, channels, pixels});
  }
  for (const aclDataType dtype : {ACL_UINT8, ACL_FLOAT16, ACL_FLOAT, ACL_INT64, ACL_COMPLEX128}) {
    for (const Shape& shape : shapes) {
      const Tensor planes = random.WildInput(dtype, shape).CloneAs(Dense(shape), random.AnyPlacement());
      const Tensor pixels(dtype, Permuted(shape, {0, 2, 1}), random.AnyPlacement());
      const Tensor back(dtype, Dense(shape), random.AnyPlacement());
      const Tensor grey = planes.View(dtype, Strided(shape, {shape[2], 0, 1}));
      for (const auto& [from, to] : {std::pair{planes, pixels}, {pixels, back}, {grey, pixels}}) {
        ASSERT_TRUE(Succeeds(Copy(from, to)));
        EXPECT_TRUE(SameBits(to, from));
      }
    }
  }
}

TEST(Copy, TransposesInPlace) {
  for (const int64_t n : {2, 17, 300}) {
    const Tensor x = Tensor::Of(ACL_INT32, {n, n}).Fill([](int64_t i) { return i; });
    const Tensor before = x.Clone();
    const Tensor transposed = x.View(ACL_INT32, Permuted({n, n}, {1, 0}));
    ASSERT_TRUE(Succeeds(Copy(x, transposed)));
    EXPECT_TRUE(SameBits(transposed, before));
  }
}

}  // namespace
}  // namespace laneops::test
