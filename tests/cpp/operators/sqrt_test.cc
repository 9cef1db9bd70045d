#include <gtest/gtest.h>

#include <cmath>

#include "operators/samples.h"
#include "support/operators.h"
#include "support/random.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

void ExpectSqrt(const Tensor& x, aclDataType to) {
  const Tensor out = Tensor::Of(to, x.shape());
  ASSERT_TRUE(Succeeds(Sqrt(x, out)));
  EXPECT_TRUE(IsSqrtOf(out, x));
}

TEST(Sqrt, EveryNarrowCodeToEveryResultDType) {
  for (const aclDataType from : kNarrowDTypes) {
    const Tensor x = EveryCode(from);
    for (const aclDataType to : kFloats + kComplexes) ExpectSqrt(x, to);
  }
}

// An iteration that is not quite correctly rounded shows first where the root is nearly a tie.
TEST(Sqrt, IsCorrectlyRoundedNearTies) {
  Random random(1);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    std::vector<Real> squares;
    for (Real power = std::sqrt(UlpAt(dtype, 0)); power * power < LargestFinite(dtype); power *= 2) {
      const Real ulp = UlpAt(dtype, power);
      for (int i = 0; i < 8; ++i) {
        const Real tie = (std::floor(power * random.Uniform(1, 2) / ulp) + 0.5) * ulp;
        squares.push_back(tie * tie);
      }
    }
    ExpectSqrt(Around(squares, dtype), dtype);
  }
}

TEST(Sqrt, InPlace) {
  ForEachSeed(200, [](Random& random) {
    const Tensor before = random.WildInput(random.Pick(kFloats + kComplexes), random.AnyShape(6000));
    const Tensor x = before.CloneAs(random.OutputLayout(before.shape()));
    ASSERT_TRUE(Succeeds(InplaceSqrt(x)));
    EXPECT_TRUE(IsSqrtOf(x, before));
  });
}

TEST(ComplexSqrt, HasTheSpecialValuesOfC99) {
  for (const aclDataType from : kComplexes) {
    std::vector<Real> parts = {0, 1, 4, UlpAt(from, 0), SmallestNormal(from), LargestFinite(from), INFINITY, NAN};
    for (const Real part : std::vector(parts)) parts.push_back(-part);
    const int64_t count = std::ssize(parts);
    const Tensor x = Tensor::Of(from, {count, count});
    x.Fill([&](int64_t i) { return Value(parts[i / count], parts[i % count]); });
    for (const aclDataType to : kComplexes) ExpectSqrt(x, to);
  }
}

// Kernels may choose a path for a whole vector, so neighbours are of one scale in some runs and of any in others.
TEST(ComplexSqrt, IsWithinFourUlpsOverTheWholeRange) {
  constexpr int64_t kRun = 32;
  Random random(1);
  for (const aclDataType from : kComplexes) {
    const int lowest = std::ilogb(UlpAt(from, 0));
    const int highest = std::ilogb(LargestFinite(from));
    const auto part = [&](int64_t exponent) {
      const Real magnitude = std::ldexp(Real{random.Uniform(1, 2)}, std::clamp<int>(exponent, lowest, highest));
      return random.OneIn(2) ? magnitude : -magnitude;
    };
    const auto any_exponent = [&] { return random.Between(lowest, highest); };
    const std::function<Value(int64_t)> kinds[] = {
        [&](int64_t exponent) { return Value{part(exponent), part(exponent + random.Between(-3, 3))}; },
        [&](int64_t exponent) { return Value{part(exponent), part(any_exponent())}; },
        [&](int64_t exponent) { return Value{part(any_exponent()), part(exponent)}; },
    };
    for (const auto& kind : kinds) {
      const Tensor x = Tensor::Of(from, {highest - lowest + 1, kRun});
      x.Fill([&](int64_t i) { return kind(lowest + i / kRun); });
      for (const aclDataType to : kComplexes) ExpectSqrt(x, to);
    }
  }
}

}  // namespace
}  // namespace laneops::test
