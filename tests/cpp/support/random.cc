#include "support/random.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <string>

namespace laneops::test {
namespace {

constexpr int kMaxRank = 8;

Real WildNumber(Random& random, aclDataType dtype) {
  const Real sign = random.OneIn(2) ? 1 : -1;
  if (random.OneIn(16)) {
    using Limits = std::numeric_limits<float>;
    const Real special[] = {0, 1, LargestFinite(dtype), Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()};
    return sign * special[random.Bits() % std::size(special)];
  }
  return sign * (random.OneIn(4) ? 0.5 * static_cast<double>(random.Between(0, 600)) : random.Uniform(0, 100));
}

}  // namespace

Shape Random::AnyShape(int64_t max_count, int min_rank) {
  Shape shape(Between(min_rank, OneIn(4) ? kMaxRank : std::max(min_rank, 4)));
  int64_t room = OneIn(2) ? max_count : static_cast<int64_t>(std::pow(max_count, Uniform(0.3, 1)));
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const auto even_share = static_cast<int64_t>(std::pow(room, 1.0 / static_cast<double>(shape.size() - axis)));
    const int64_t near_power_of_two = (int64_t{1} << Between(2, 13)) + Between(-1, 1);
    const int64_t length =
        axis + 1 == shape.size()
            ? Pick(Shape{Between(1, room), Between(room / 2, room), near_power_of_two})
            : Pick(Shape{Between(1, 4), Between(1, 8), Between(1, 2 * even_share), near_power_of_two});
    shape[axis] = length <= room ? std::max<int64_t>(length, 1) : even_share;
    room /= shape[axis];
  }
  std::shuffle(shape.begin(), shape.end(), engine_);
  if (!shape.empty() && OneIn(40)) shape[Bits() % shape.size()] = 0;
  return shape;
}

Layout Random::OutputLayout(const Shape& shape) {
  if (OneIn(3)) return Dense(shape);
  std::vector<int> inner_to_outer(shape.size());
  std::iota(inner_to_outer.rbegin(), inner_to_outer.rend(), 0);
  if (!OneIn(3)) std::shuffle(inner_to_outer.begin(), inner_to_outer.end(), engine_);
  const bool has_reversals = OneIn(3);
  const bool has_gaps = OneIn(2);
  Shape strides(shape.size());
  int64_t stride = has_gaps && OneIn(2) ? Between(2, 4) : 1;
  for (const int axis : inner_to_outer) {
    strides[axis] = has_reversals && OneIn(2) ? -stride : stride;
    if (shape[axis] == 1 && OneIn(2)) strides[axis] = Between(-99, 99);
    stride = stride * shape[axis] + (has_gaps && OneIn(2) ? Between(1, 3) : 0);
  }
  Layout layout = Strided(shape, strides);
  const int64_t skipped = OneIn(3) ? Between(1, 9) : 0;
  layout.offset += skipped;
  layout.storage += skipped;
  return layout;
}

Layout Random::InputLayout(const Shape& shape) {
  if (!OneIn(5)) return OutputLayout(shape);
  Shape distinct = shape;
  for (int64_t& length : distinct) length = OneIn(2) ? 1 : length;
  Shape strides = OutputLayout(distinct).strides;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (distinct[axis] == 1) strides[axis] = OneIn(4) ? Between(-2, 2) : 0;
  }
  return Strided(shape, strides);
}

Placement Random::AnyPlacement() {
  if (OneIn(3)) return {.fence = OneIn(3) ? Placement::kFenceBefore : Placement::kFenceAfter};
  return {.misalignment = static_cast<int>(Between(0, 63))};
}

Tensor Random::Output(aclDataType dtype, const Shape& shape) { return {dtype, OutputLayout(shape), AnyPlacement()}; }

Tensor Random::Input(aclDataType dtype, const Shape& shape, double low, double high) {
  const Tensor tensor{dtype, InputLayout(shape), AnyPlacement()};
  return tensor.Fill([&](int64_t) { return Value{Uniform(low, high), IsComplex(dtype) ? Uniform(low, high) : 0}; });
}

Tensor Random::WildInput(aclDataType dtype, const Shape& shape) {
  const Tensor tensor{dtype, InputLayout(shape), AnyPlacement()};
  const aclDataType part = PartOf(dtype);
  for (int64_t i = 0; i < tensor.count(); ++i) {
    for (int byte = 0; byte < SizeOf(dtype); byte += SizeOf(part)) {
      if (OneIn(8)) {
        const uint64_t bits = Bits();
        std::memcpy(tensor.At(i) + byte, &bits, SizeOf(part));
      } else {
        Encode(part, WildNumber(*this, part), tensor.At(i) + byte);
      }
    }
  }
  return tensor;
}

void ForEachSeed(int count, const std::function<void(Random& random)>& test) {
  const uint64_t first = static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)) * count;
  for (uint64_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    test(random);
  }
}

}  // namespace laneops::test
