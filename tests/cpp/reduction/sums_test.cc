// Sums, variances and norms.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_var.h"
#include "reduction/rows.h"
#include "support/entry.h"

namespace laneops::test {
namespace {

Call Sum(const Tensor& x, const Shape& axes, bool keep, const Tensor& out) {
  return CALL(aclnnReduceSum, x, axes, keep, out.dtype(), Out(out));
}
Call Variance(const Tensor& x, const Shape& axes, int64_t correction, const Tensor& out) {
  return CALL(aclnnVarCorrection, x, axes, correction, false, Out(out));
}
Call Norm(const Tensor& x, const Shape& axes, Real p, const Tensor& out) {
  return CALL(aclnnNorm, x, ScalarOf(ACL_DOUBLE, p), axes, false, Out(out));
}

Real VarianceOf(const Row& row, int64_t correction) {
  Row deviations = row;
  for (Real& x : deviations) x -= row[0];
  const auto length = static_cast<Real>(row.size());
  return PowerSum(deviations, 2, SumOf(deviations) / length) / (length - correction);
}

void ExpectVariances(const Tensor& x, const Shape& axes, const Tensor& out, int64_t correction = 0) {
  const Call call = Variance(x, axes, correction, out);
  ASSERT_TRUE(SucceedsOnAnyThreads(call));
  int64_t i = 0;
  for (const Row& row : RowsOf(x, axes)) {
    const Real expected = VarianceOf(row, correction);
    const Real error = (32 * RoundoffOf(x.dtype(), out.dtype()) * expected) + UlpAt(out.dtype(), 0);
    ASSERT_TRUE(IsNear(out.Get(i++).real(), expected, error, out.dtype())) << call;
  }
}

void ExpectNorms(const Tensor& x, const Shape& axes, const Tensor& out) {
  const Call call = Norm(x, axes, 2, out);
  ASSERT_TRUE(SucceedsOnAnyThreads(call));
  const std::vector<Row> reals = RowsOf(x, axes);
  const std::vector<Row> imaginaries = RowsOf(x, axes, true);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real expected = std::sqrt(PowerSum(reals[i], 2) + PowerSum(imaginaries[i], 2));
    const Real error = 32 * RoundoffOf(x.dtype(), out.dtype()) * expected;
    ASSERT_TRUE(IsNear(out.Get(i).real(), expected, error, out.dtype())) << call;
  }
}

TEST(Sum, OfFloatsIsWithinItsBound) {
  ForEachSeed(250, [](Random& random) {
    const aclDataType dtype = random.Pick(kFloats + kComplexes);
    const Shape shape = SomeShape(random);
    const Tensor x = random.OneIn(4) ? random.WildInput(dtype, shape) : random.Input(dtype, shape, -1, 2);
    const Shape axes = SomeAxes(random, x.rank());
    const bool keep = random.OneIn(2);
    const Tensor out = random.Output(dtype, ReducedShape(shape, axes, keep));
    const Call call = Sum(x, axes, keep, out);
    ASSERT_TRUE(SucceedsOnAnyThreads(call));
    for (const bool imaginary : {false, true}) {
      int64_t i = 0;
      for (const Row& row : RowsOf(x, axes, imaginary)) {
        const Value sum = out.Get(i++);
        const Real error = 32 * RoundoffOf(dtype, dtype) * PowerSum(row, 1);
        ASSERT_TRUE(IsNear(imaginary ? sum.imag() : sum.real(), SumOf(row), error, dtype)) << call;
      }
    }
  });
}

TEST(Sum, OfIntegersIsExactAndWraps) {
  ForEachSeed(200, [](Random& random) {
    const Tensor x = random.WildInput(random.Pick(kIntegers + DTypes{ACL_BOOL}), SomeShape(random));
    const Shape axes = SomeAxes(random, x.rank());
    const aclDataType to = random.OneIn(2) ? ACL_INT64 : random.Pick(kIntegers);
    const Tensor out = random.Output(to, ReducedShape(x.shape(), axes, false));
    const Call call = Sum(x, axes, false, out);
    ASSERT_TRUE(SucceedsOnAnyThreads(call));
    int64_t i = 0;
    for (const Row& row : RowsOf(x, axes)) {
      uint64_t sum = 0;
      for (const Real term : row) sum += term < 0 ? -static_cast<uint64_t>(-term) : static_cast<uint64_t>(term);
      ASSERT_EQ(std::memcmp(out.At(i++), &sum, SizeOf(to)), 0) << call;
    }
  });
}

TEST(Sum, CastsEachElementFirstInC) {
  for (const aclDataType from : kAllDTypes) {
    for (const aclDataType to : kAllDTypes) {
      const Tensor x = Tensor::Of(from, {3}, {1.5, {2.5, 1}, 0});
      const Tensor terms = Tensor::Of(to, {3});
      for (int i = 0; i < 3; ++i) Convert(from, x.At(i), to, terms.At(i));
      const Tensor out = Tensor::Of(to, {1});
      ASSERT_TRUE(Succeeds(Sum(x, {}, false, out)));
      EXPECT_TRUE(SameValues(out, Tensor::Of(to, {1}, {terms.Get(0) + terms.Get(1)}))) << x;
    }
  }
}

TEST(Sum, DoesNotOverflowOnTheWay) {
  for (const aclDataType dtype : kFloats) {
    const Real top = LargestFinite(dtype);
    const Tensor out = Tensor::Of(dtype, {2});
    ASSERT_TRUE(Succeeds(Sum(Tensor::Of(dtype, {2, 3}, {top, top, -top, top, top, 0}), {1}, false, out)));
    EXPECT_TRUE(SameValues(out, Tensor::Of(dtype, {2}, {top, INFINITY})));
  }
}

TEST(Reductions, OfNothing) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {2, 0});
  const Tensor out = Tensor::Of(ACL_FLOAT, {2});
  const auto expect = [&](const Call& call, Real value) {
    out.Fill([](int64_t) { return 7; });
    ASSERT_TRUE(Succeeds(call));
    EXPECT_TRUE(SameValues(out, Tensor::Of(ACL_FLOAT, {2}, {value, value}))) << call;
  };
  expect(Sum(x, {1}, false, out), 0);
  expect(Sum(Tensor::Of(ACL_INT8, {2, 0}), {1}, false, out), 0);
  expect(Variance(x, {1}, 0, out), NAN);
  for (const Real p : Row{2, 1, -3, -INFINITY}) expect(Norm(x, {1}, p, out), 0);
}

// One value in four is 4096.5 and the others 4096, so all three results are known, and a running sum drifts.
TEST(Reductions, OfTwoToThe24Values) {
  constexpr int64_t kLength = int64_t{1} << 24;
  const Real base = 4096.1F;
  const Tensor storage = Tensor::Of(ACL_FLOAT, {2 * kLength});
  const Tensor period = Tensor::Of(ACL_FLOAT, {8}, {base + 0.5, base + 0.5, base, base, base, base, base, base});
  storage.buffer().Repeat(period.data(), 8 * sizeof(float));
  const Real squares = ((3 * base * base) + ((base + 0.5) * (base + 0.5))) / 4;
  for (const Layout& layout : {Dense({2, kLength}), Permuted({2, kLength}, {1, 0})}) {
    const Tensor x = storage.View(ACL_FLOAT, layout);
    const Tensor out = Tensor::Of(ACL_FLOAT, {2});
    const auto expect = [&](const Call& call, Real value) {
      ASSERT_TRUE(Runs(call));
      for (const Value result : out.Values()) EXPECT_TRUE(IsNear(result.real(), value, value * 0x1p-21, ACL_FLOAT));
    };
    expect(Sum(x, {1}, false, out), kLength * (base + 0.125));
    expect(Variance(x, {1}, 0, out), 3.0 / 64);
    expect(Norm(x, {1}, 2, out), std::sqrt(kLength * squares));
  }
}

TEST(Variance, MatchesTheReference) {
  ForEachSeed(200, [](Random& random) {
    const aclDataType dtype = random.Pick(kRealDTypes + kFloats + kFloats);
    const Shape shape = SomeShape(random);
    const Tensor x = random.OneIn(4) ? random.WildInput(dtype, shape) : random.Input(dtype, shape, -20, 100);
    if (IsInteger(dtype) && SizeOf(dtype) == 8) x.Fill([&](int64_t) { return random.Between(0, int64_t{1} << 50); });
    const Shape axes = SomeAxes(random, x.rank());
    ExpectVariances(x, axes, random.Output(random.Pick(kFloats), ReducedShape(shape, axes, false)), random.OneIn(2));
  });
}

TEST(Variance, StaysAccurateAtAnyMeanAndScale) {
  ForEachSeed(150, [](Random& random) {
    const aclDataType dtype = random.Pick<aclDataType>({ACL_FLOAT, ACL_DOUBLE});
    const Shape shape = SomeShape(random);
    const Real mean = std::pow(LargestFinite(dtype), static_cast<Real>(random.Uniform(-0.6, 0.7)));
    const int64_t steps = random.Pick<int64_t>({0, 1, 3, 1000, 1000000});
    const int64_t rarity = random.Pick<int64_t>({1, 1000});
    const Tensor x = random.Output(dtype, shape).Fill([&](int64_t) {
      return mean + (random.OneIn(rarity) ? UlpAt(dtype, mean) * random.Between(0, steps) : 0);
    });
    const Shape axes = SomeAxes(random, x.rank());
    ExpectVariances(x, axes, Tensor::Of(dtype, ReducedShape(shape, axes, false)));
  });
  const Tensor counts = Tensor::Of(ACL_INT32, {3}, {2000000001, 2000000002, 2000000003});
  ExpectVariances(counts, {0}, Tensor::Of(ACL_FLOAT, {}));
}

TEST(Variance, OfEqualValuesIsZeroAtEveryScale) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    std::vector<Value> values;
    for (Real value = UlpAt(dtype, 0); value < LargestFinite(dtype); value *= 1.9) values.emplace_back(value);
    const Shape shape = {std::ssize(values), 1};
    const Tensor x = Tensor::Of(dtype, shape, values).BroadcastTo({shape[0], 157}).Clone();
    const Tensor out = Tensor::Of(dtype, {shape[0]});
    ASSERT_TRUE(Runs(Variance(x, {1}, 0, out)));
    for (int64_t i = 0; i < out.count(); ++i) ASSERT_EQ(out.Get(i).real(), 0) << values[i];
  }
}

TEST(Variance, FollowsCannWithoutDegreesOfFreedom) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {2}, {3, 3});
  const Tensor out = Tensor::Of(ACL_FLOAT, {1});
  ASSERT_TRUE(Succeeds(Variance(x, {}, 2, out)));
  EXPECT_EQ(out.Get(0).real(), INFINITY);
  ASSERT_TRUE(Succeeds(CALL(aclnnVar, Tensor::Of(ACL_FLOAT, {1}, {3}), nullptr, true, false, Out(out))));
  EXPECT_TRUE(std::isnan(out.Get(0).real()));
  ASSERT_TRUE(Succeeds(CALL(aclnnVar, Tensor::Of(ACL_FLOAT, {2}, {1, 5}), nullptr, true, false, Out(out))));
  EXPECT_EQ(out.Get(0).real(), 8);
}

TEST(Norm, MatchesTheReferenceAtAnyScale) {
  ForEachSeed(250, [](Random& random) {
    const aclDataType dtype = random.Pick(kAllDTypes + kFloats + kFloats + kComplexes);
    const Shape shape = SomeShape(random);
    const bool is_float = Contains(kFloats + kComplexes, dtype);
    const auto top = static_cast<double>(is_float ? std::pow(LargestFinite(dtype), random.Uniform(-1.1, 0.99)) : 100);
    const Tensor x = random.OneIn(4) ? random.WildInput(dtype, shape) : random.Input(dtype, shape, -top, top);
    const Shape axes = SomeAxes(random, x.rank());
    ExpectNorms(x, axes, random.Output(is_float ? PartOf(dtype) : ACL_FLOAT, ReducedShape(shape, axes, false)));
  });
}

Real PNormOf(Row row, Real p) {
  for (Real& x : row) x = std::abs(x);
  if (p == 0) return static_cast<Real>(std::ssize(row) - std::ranges::count(row, 0));
  if (std::isinf(p)) return p > 0 ? std::ranges::max(row) : std::ranges::min(row);
  return std::pow(PowerSum(row, p), 1 / p);
}

TEST(Norm, TakesAnyP) {
  ForEachSeed(120, [](Random& random) {
    const aclDataType dtype = random.Pick(kFloats);
    const Real p = random.Pick<Real>({0, 1, 3, 0.5, 40, -1, -2.5, INFINITY, -INFINITY});
    const Tensor x = random.Input(dtype, random.AnyShape(3000, 1), -1000, 1000);
    if (x.count() == 0) return;
    x.Set(0, 0);
    const Shape axes = SomeAxes(random, x.rank());
    const Tensor out = random.Output(dtype, ReducedShape(x.shape(), axes, false));
    const Call call = Norm(x, axes, p, out);
    ASSERT_TRUE(SucceedsOnAnyThreads(call));
    int64_t i = 0;
    for (const Row& row : RowsOf(x, axes)) {
      const Real expected = PNormOf(row, p);
      ASSERT_TRUE(IsNear(out.Get(i++).real(), expected, 64 * RoundoffOf(dtype, dtype) * expected, dtype)) << p << call;
    }
  });
}

}  // namespace
}  // namespace laneops::test
