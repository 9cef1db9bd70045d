// softmax, normalize, layerNorm and rmsNorm.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_softmax.h"
#include "reduction/rows.h"
#include "support/entry.h"

namespace laneops::test {
namespace {

aclDataType SomeDType(Random& random) { return random.Pick(random.OneIn(4) ? kRealDTypes : kFloats); }

aclDataType SomeResultOf(Random& random, aclDataType dtype) {
  return Contains(kFloats, dtype) && !random.OneIn(4) ? dtype : random.Pick(kFloats);
}

// `make` gives the same bits when its output is its input.
void ExpectWorksInPlace(Random& random, const Tensor& x, const std::function<Call(Tensor, Tensor)>& make) {
  if (!Contains(kFloats, x.dtype())) return;
  const Layout layout = random.OutputLayout(x.shape());
  const Tensor both = x.CloneAs(layout);
  const Tensor apart(x.dtype(), layout);
  ASSERT_TRUE(Runs(make(both, apart)));
  ASSERT_TRUE(Runs(make(both, both)));
  ASSERT_TRUE(SameBits(both, apart));
}

TEST(Softmax, MatchesTheReference) {
  ForEachSeed(200, [](Random& random) {
    const aclDataType dtype = SomeDType(random);
    const double center = Contains(kFloats, dtype) ? random.Pick<double>({0, 1000, -1000}) : 20;
    const Tensor x = random.Input(dtype, SomeShape(random), center - 15, center + 15);
    if (Contains(kFloats, dtype)) x.Set(0, random.Pick<Real>({-INFINITY, -LargestFinite(dtype), INFINITY, NAN}));
    const int64_t axis = random.Between(0, x.rank() - 1);
    const Tensor out = random.Output(SomeResultOf(random, dtype), x.shape());
    const auto make = [&](const Tensor& from, const Tensor& to) { return CALL(aclnnSoftmax, from, axis, Out(to)); };
    ASSERT_TRUE(SucceedsOnAnyThreads(make(x, out)));
    const std::vector<Row> results = RowsOf(out, {axis});
    size_t r = 0;
    for (Row row : RowsOf(x, {axis})) {
      const Real top = std::ranges::max(row);
      for (Real& value : row) value = std::exp(value - top);
      const Real sum = SumOf(row);
      for (size_t i = 0; i < row.size(); ++i) {
        const Real error = 48 * RoundoffOf(dtype, out.dtype()) * row[i] / sum;
        ASSERT_TRUE(IsNear(results[r][i], row[i] / sum, error, out.dtype())) << make(x, out);
      }
      ++r;
    }
    ExpectWorksInPlace(random, x, make);
  });
}

TEST(Normalize, MatchesTheReferenceAtAnyScale) {
  ForEachSeed(200, [](Random& random) {
    const aclDataType dtype = SomeDType(random);
    const bool is_float = Contains(kFloats, dtype);
    const auto top = static_cast<double>(is_float ? std::pow(LargestFinite(dtype), random.Uniform(-1.2, 0.99)) : 9);
    const Tensor x = random.Input(dtype, SomeShape(random), -top, top);
    const int64_t axis = random.Between(0, x.rank() - 1);
    const Tensor out = random.Output(SomeResultOf(random, dtype), x.shape());
    const auto make = [&](const Tensor& from, const Tensor& to) { return CALL(laneopsNormalize, from, axis, Out(to)); };
    ASSERT_TRUE(SucceedsOnAnyThreads(make(x, out)));
    const std::vector<Row> results = RowsOf(out, {axis});
    size_t r = 0;
    for (const Row& row : RowsOf(x, {axis})) {
      const Real norm = std::sqrt(PowerSum(row, 2));
      for (size_t i = 0; i < row.size(); ++i) {
        const Real expected = norm == 0 ? 0 : row[i] / norm;
        const Real error = 16 * RoundoffOf(dtype, out.dtype()) * std::abs(expected);
        ASSERT_TRUE(IsNear(results[r][i], expected, error, out.dtype())) << make(x, out);
      }
      ++r;
    }
    ExpectWorksInPlace(random, x, make);
  });
}

struct Standardized {
  Tensor x, weight, bias, out, mean, rstd;
  Shape row_shape;
  double epsilon;
};

// The values are ordinary, or some ulps from a mean of any size.
Standardized SomeOperands(Random& random, bool centers) {
  const aclDataType dtype = SomeDType(random);
  const Shape shape = SomeShape(random);
  Standardized s = {.x = random.Input(dtype, shape, -10, 30), .epsilon = random.OneIn(4) ? 0 : 1e-5};
  if (Contains(kFloats, dtype) && random.OneIn(2)) {
    const Real mean = std::pow(LargestFinite(dtype), static_cast<Real>(random.Uniform(-0.9, 0.95)));
    const int64_t steps = random.Pick<int64_t>({0, 2, 50});
    s.x.Fill([&](int64_t) { return mean + (UlpAt(dtype, mean) * random.Between(0, steps)); });
  }
  const int64_t first = random.Between(0, s.x.rank() - 1);
  s.row_shape = Shape(shape.begin() + first, shape.end());
  const Shape kept = ReducedShape(shape, AxesFrom(first, s.x.rank()), true);
  const aclDataType statistics = dtype == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT;
  if (!centers || !random.OneIn(3)) s.weight = random.Input(random.Pick(kFloats), s.row_shape);
  if (centers && !random.OneIn(3)) s.bias = random.Input(random.Pick(kFloats), s.row_shape);
  s.out = random.Output(SomeResultOf(random, dtype), shape);
  if (centers && random.OneIn(2)) s.mean = random.Output(statistics, kept);
  if (!centers || random.OneIn(2)) s.rstd = random.Output(statistics, kept);
  return s;
}

void ExpectStandardized(const Call& call, const Standardized& s, bool centers) {
  ASSERT_TRUE(SucceedsOnAnyThreads(call));
  const Shape axes = AxesFrom(s.x.rank() - std::ssize(s.row_shape), s.x.rank());
  const std::vector<Row> results = RowsOf(s.out, axes);
  const Real u = 16 * RoundoffOf(s.x.dtype(), s.out.dtype());
  int64_t r = 0;
  for (Row row : RowsOf(s.x, axes)) {
    const auto length = static_cast<Real>(row.size());
    const Real size = PowerSum(row, 1) / length;
    const Real origin = centers ? row[0] : 0;
    for (Real& value : row) value -= origin;
    const Real mean = centers ? SumOf(row) / length : 0;
    const Real rstd = 1 / std::sqrt((PowerSum(row, 2, mean) / length) + s.epsilon);
    for (int64_t i = 0; i < std::ssize(row); ++i) {
      const Real z = (row[i] - mean) * rstd;
      const Real expected = (z * (s.weight ? s.weight.Get(i).real() : 1)) + (s.bias ? s.bias.Get(i).real() : 0);
      ASSERT_TRUE(IsNear(results[r][i], expected, u * (std::abs(z) + 2), s.out.dtype())) << call;
    }
    if (s.mean) ASSERT_TRUE(IsNear(s.mean.Get(r).real(), origin + mean, u * size, s.mean.dtype())) << call;
    if (s.rstd) ASSERT_TRUE(IsNear(s.rstd.Get(r).real(), rstd, u * rstd, s.rstd.dtype())) << call;
    ++r;
  }
}

TEST(LayerNorm, MatchesTheReferenceAtAnyMeanAndScale) {
  ForEachSeed(250, [](Random& random) {
    const Standardized s = SomeOperands(random, true);
    const auto make = [&, form = random.Between(0, 2)](const Tensor& x, const Tensor& out) {
      const auto call = [&](auto phase1, auto phase2, auto... more) {
        return MakeCall(phase1, phase2, x, s.row_shape, s.weight, s.bias, s.epsilon, Out(out), Out(s.mean), Out(s.rstd),
                        more...);
      };
      if (form == 0) return call(aclnnLayerNormGetWorkspaceSize, aclnnLayerNorm);
      if (form == 1) return call(aclnnFastLayerNormGetWorkspaceSize, aclnnFastLayerNorm);
      return call(aclnnLayerNormWithImplModeGetWorkspaceSize, aclnnLayerNormWithImplMode, 1);
    };
    ExpectStandardized(make(s.x, s.out), s, true);
    ExpectWorksInPlace(random, s.x, make);
  });
}

TEST(RmsNorm, MatchesTheReferenceAtAnyScale) {
  ForEachSeed(120, [](Random& random) {
    const Standardized s = SomeOperands(random, false);
    ExpectStandardized(CALL(aclnnRmsNorm, s.x, s.weight, s.epsilon, Out(s.out), Out(s.rstd)), s, false);
  });
}

TEST(LayerNorm, OfEmptyRowsHasStatistics) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {2, 0});
  const Tensor mean = Tensor::Of(ACL_FLOAT, {2, 1});
  const Tensor rstd = Tensor::Of(ACL_FLOAT, {2, 1});
  ASSERT_TRUE(Succeeds(CALL(aclnnLayerNorm, x, Shape{0}, x.View(ACL_FLOAT, Dense({0})), nullptr, 1e-5, Out(x.Clone()),
                            Out(mean), Out(rstd))));
  EXPECT_TRUE(SameValues(mean, Tensor::Of(ACL_FLOAT, {2, 1}, {0, 0})));
  EXPECT_TRUE(SameValues(rstd, Tensor::Of(ACL_FLOAT, {2, 1}, {NAN, NAN})));
}

// What a Cut promises. The other rows are of every scale, so they send their tiles down the slower paths.
TEST(RowFunctions, GiveARowTheSameBitsAloneAsAmongOthers) {
  ForEachSeed(150, [](Random& random) {
    const aclDataType dtype = random.Pick(kFloats);
    Shape shape = SomeShape(random);
    if (std::ssize(shape) > 7) return;
    const int64_t length = CountOf(shape);
    const int64_t count = random.Between(2, 3 + (3000 / length));
    shape.insert(shape.begin(), count);
    const Tensor x = Tensor::Of(dtype, shape).Fill([&](int64_t i) {
      const Real value = random.Uniform(-1, 1);
      return Row{value, value + 100, value * LargestFinite(dtype), 0}[i / length % 4];
    });
    const int64_t axis = random.Between(1, x.rank() - 1);
    const auto make = [&, form = random.Between(0, 2)](const Tensor& from, const Tensor& to) {
      if (form == 0) return CALL(aclnnSoftmax, from, axis, Out(to));
      if (form == 1) return CALL(laneopsNormalize, from, axis, Out(to));
      return CALL(aclnnLayerNorm, from, Shape(shape.begin() + axis, shape.end()), nullptr, nullptr, 1e-5, Out(to),
                  nullptr, nullptr);
    };
    const Tensor whole = Tensor::Of(dtype, shape);
    ASSERT_TRUE(Runs(make(x, whole)));
    Layout piece = x.layout();
    piece.shape[0] = 1;
    piece.offset = random.Between(0, count - 1) * length;
    const Tensor alone = Tensor::Of(dtype, piece.shape);
    ASSERT_TRUE(Runs(make(x.View(dtype, piece), alone)));
    ASSERT_TRUE(SameBits(alone, whole.View(dtype, piece))) << make(x, whole);
  });
}

}  // namespace
}  // namespace laneops::test
