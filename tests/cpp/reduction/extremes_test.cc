// Maxima, minima, where they are, and the top k.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_amax.h"
#include "aclnnop/aclnn_amin.h"
#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argmin.h"
#include "aclnnop/aclnn_topk.h"
#include "reduction/rows.h"
#include "support/entry.h"

namespace laneops::test {
namespace {

// Wild values, distinct ones, a few that repeat, or a ramp in either direction.
Tensor SomeInput(Random& random, const Shape& shape) {
  const aclDataType dtype = random.Pick(kRealDTypes + DTypes(6, ACL_FLOAT));
  const int64_t kind = random.Between(0, 4);
  if (kind == 0) return random.WildInput(dtype, shape);
  const Tensor x = random.Input(dtype, shape, -100, 100);
  const Row few = {0.0, -0.0, random.Pick<Real>({-1, 1, -INFINITY, INFINITY, NAN})};
  if (kind == 1) x.Fill([&](int64_t) { return few[random.OneIn(500) ? 2 : random.Between(0, 1)]; });
  if (kind == 2) x.Fill([&, step = random.OneIn(2) ? 1 : -1](int64_t i) { return i * step; });
  return x;
}

int64_t IndexOfExtreme(const Row& row, bool largest) {
  int64_t best = 0;
  for (int64_t i = 1; i < std::ssize(row) && !std::isnan(row[best]); ++i) {
    if (std::isnan(row[i]) || (largest ? row[i] > row[best] : row[i] < row[best])) best = i;
  }
  return best;
}

TEST(Extremes, MatchTheReference) {
  ForEachSeed(300, [](Random& random) {
    const Tensor x = SomeInput(random, SomeShape(random));
    const Shape axes = SomeAxes(random, x.rank());
    const bool keep = random.OneIn(2);
    const bool largest = random.OneIn(2);
    const Tensor out = random.Output(x.dtype(), ReducedShape(x.shape(), axes, keep));
    const Call call = largest ? CALL(aclnnAmax, x, axes, keep, Out(out)) : CALL(aclnnAmin, x, axes, keep, Out(out));
    ASSERT_TRUE(SucceedsOnAnyThreads(call));
    int64_t i = 0;
    for (const Row& row : RowsOf(x, axes)) {
      ASSERT_TRUE(IsNear(out.Get(i++).real(), row[IndexOfExtreme(row, largest)], 0, x.dtype())) << call;
    }
  });
}

TEST(ExtremeIndices, AreTheFirstOfEquals) {
  ForEachSeed(400, [](Random& random) {
    const Tensor x = SomeInput(random, SomeShape(random));
    const int64_t axis = random.Between(0, x.rank() - 1);
    const bool keep = random.OneIn(2);
    const bool largest = random.OneIn(2);
    const Tensor out = random.Output(random.OneIn(2) ? ACL_INT32 : ACL_INT64, ReducedShape(x.shape(), {axis}, keep));
    const Call call =
        largest ? CALL(aclnnArgMax, x, axis, keep, Out(out)) : CALL(aclnnArgMin, x, axis - x.rank(), keep, Out(out));
    ASSERT_TRUE(SucceedsOnAnyThreads(call));
    int64_t i = 0;
    for (const Row& row : RowsOf(x, {axis})) ASSERT_EQ(out.Get(i++).real(), IndexOfExtreme(row, largest)) << call;
  });
}

void ExpectTopK(Random& random, const Tensor& x, int64_t axis, int64_t k, bool largest) {
  Shape shape = x.shape();
  shape[axis] = k;
  const Tensor values = random.Output(x.dtype(), shape);
  const Tensor indices = random.Output(random.OneIn(2) ? ACL_INT32 : ACL_INT64, shape);
  const Call call = CALL(aclnnTopk, x, k, axis, largest, true, Out(values), Out(indices));
  ASSERT_TRUE(SucceedsOnAnyThreads(call));
  const std::vector<Row> rows = RowsOf(x, {axis});
  const std::vector<Row> found_values = RowsOf(values, {axis});
  const std::vector<Row> found_indices = RowsOf(indices, {axis});
  const auto is_greater = [](Real a, Real b) { return !std::isnan(b) && (std::isnan(a) || a > b); };
  for (size_t r = 0; r < rows.size(); ++r) {
    const Row& row = rows[r];
    Shape order = AxesFrom(0, std::ssize(row));
    std::ranges::stable_sort(
        order, [&](int64_t a, int64_t b) { return largest ? is_greater(row[a], row[b]) : is_greater(row[b], row[a]); });
    for (int64_t i = 0; i < k; ++i) {
      ASSERT_EQ(found_indices[r][i], order[i]) << call << " largest: " << largest;
      ASSERT_TRUE(IsNear(found_values[r][i], row[order[i]], 0, x.dtype())) << call;
      ASSERT_EQ(std::signbit(found_values[r][i]), std::signbit(row[order[i]])) << call;
    }
  }
}

TEST(TopK, IsAStableSort) {
  ForEachSeed(400, [](Random& random) {
    const Tensor x = SomeInput(random, SomeShape(random));
    const int64_t axis =
        random.OneIn(2) ? random.Between(0, x.rank() - 1) : std::ranges::max_element(x.shape()) - x.shape().begin();
    const int64_t most = std::min(x.shape()[axis], random.Pick<int64_t>({3, 12, 130, 100000}));
    ExpectTopK(random, x, axis, random.OneIn(4) ? most : random.Between(0, most), random.OneIn(2));
  });
}

TEST(TopK, SharesOneLongRowBetweenThreads) {
  ForEachSeed(5, [](Random& random) {
    ExpectTopK(random, SomeInput(random, {210001}), 0, random.OneIn(2) ? 10 : 100, random.OneIn(2));
  });
}

TEST(Extremes, OfRankZero) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {}, {-3});
  const Tensor value = Tensor::Of(ACL_FLOAT, {});
  const Tensor index = Tensor::Of(ACL_INT64, {});
  ASSERT_TRUE(Succeeds(CALL(aclnnArgMax, x, -1, false, Out(index))));
  EXPECT_EQ(index.Get(0).real(), 0);
  ASSERT_TRUE(Succeeds(CALL(aclnnTopk, x, 1, 0, true, true, Out(value), Out(index))));
  EXPECT_TRUE(SameBits(value, x));
}

}  // namespace
}  // namespace laneops::test
