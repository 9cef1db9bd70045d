#include "reduction/rows.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace laneops::test {

std::vector<Row> RowsOf(const Tensor& x, const Shape& axes, bool imaginary) {
  const Shape kept = ReducedShape(x.shape(), axes, true);
  Layout results = Dense(kept);
  results.shape = x.shape();
  for (const int64_t axis : axes) results.strides[axis] = 0;
  const Shape row_of = PositionsOf(results);
  std::vector<Row> rows(CountOf(kept));
  for (int64_t i = 0; i < x.count(); ++i) rows[row_of[i]].push_back(imaginary ? x.Get(i).imag() : x.Get(i).real());
  return rows;
}

Shape ReducedShape(const Shape& shape, const Shape& axes, bool keep_dims) {
  Shape result;
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    const bool is_reduced = std::ranges::count(axes, axis) != 0;
    if (!is_reduced || keep_dims) result.push_back(is_reduced ? 1 : shape[axis]);
  }
  return result;
}

Shape AxesFrom(int64_t first, int64_t rank) {
  Shape axes(rank - first);
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

Real SumOf(const Row& row) {
  Real sum = 0;
  Real lost = 0;
  for (const Real x : row) {
    const Real next = sum + x;
    lost += std::abs(sum) >= std::abs(x) ? (sum - next) + x : (x - next) + sum;
    sum = next;
  }
  return std::isfinite(sum) ? sum + lost : sum;
}

Real PowerSum(const Row& row, Real p, Real center) {
  Row powers = row;
  for (Real& x : powers) {
    x = std::abs(x - center);
    if (p != 1) x = p == 2 ? x * x : std::pow(x, p);
  }
  return SumOf(powers);
}

Real RoundoffOf(aclDataType x, aclDataType out) {
  return UnitRoundoff(PartOf(x) == ACL_DOUBLE || PartOf(out) == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT);
}

testing::AssertionResult IsNear(Real actual, Real expected, Real error, aclDataType dtype) {
  const auto rounded = [&](Real value) {
    std::byte element[16];
    Encode(PartOf(dtype), value, element);
    return Decode(PartOf(dtype), element).real();
  };
  const Real margin = std::isfinite(expected) ? error : 0;
  const Real low = rounded(expected - margin);
  const Real high = rounded(expected + margin);
  if (std::isnan(actual) ? std::isnan(low) || std::isnan(high) : low <= actual && actual <= high) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << actual << " is not within " << error << " of " << expected;
}

Shape SomeShape(Random& random) {
  if (random.OneIn(12)) {
    Shape shape = random.Pick<Shape>({{2, 40001}, {3, 17000}, {150, 301}, {5, 7, 1500}, {70001}, {2, 33, 700}});
    if (random.OneIn(2)) std::ranges::reverse(shape);
    return shape;
  }
  Shape shape = random.AnyShape(random.OneIn(4) ? 9000 : 600, 1);
  while (CountOf(shape) == 0) shape = random.AnyShape(600, 1);
  return shape;
}

Shape SomeAxes(Random& random, int64_t rank) {
  Shape axes;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (random.OneIn(2)) axes.push_back(axis);
  }
  return axes.empty() ? Shape{random.Between(0, rank - 1)} : axes;
}

testing::AssertionResult SucceedsOnAnyThreads(const Call& call) {
  std::vector<Tensor> alone;
  {
    const ScopedThreads threads(1);
    if (auto result = Succeeds(call); !result) return result;
    for (const Tensor& output : call.outputs) alone.push_back(output ? output.Clone() : output);
  }
  const ScopedThreads threads(3);
  auto result = Runs(call);
  for (size_t i = 0; result && i < alone.size(); ++i) {
    if (alone[i]) result = SameBits(call.outputs[i], alone[i]);
  }
  return result;
}

}  // namespace laneops::test
