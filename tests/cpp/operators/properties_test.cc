// What holds for every operator, over random shapes, layouts, dtypes and addresses.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "operators/scenario.h"

namespace laneops::test {
namespace {

void ExpectRightResult(const Scenario& scenario) {
  ASSERT_TRUE(Succeeds(scenario.call()));
  EXPECT_TRUE(scenario.HasRightResult()) << scenario.call();
}

// The same layouts and inputs at other addresses.
Scenario Relocated(Scenario scenario, Random& random) {
  for (Tensor& input : scenario.inputs) {
    if (input) input = input.CloneAs(input.layout(), random.AnyPlacement());
  }
  for (Tensor& output : scenario.outputs) {
    if (output) output = Tensor(output.dtype(), output.layout(), random.AnyPlacement());
  }
  return scenario;
}

Tensor& PickPresent(Random& random, Tensors& tensors) {
  Tensor& tensor = tensors[random.OneIn(2) ? 0 : random.Between(0, std::ssize(tensors) - 1)];
  return tensor ? tensor : tensors[0];
}

// Moves both tensors into one buffer: in place, shifted by a few elements, or anywhere.
void ShareStorage(Random& random, Tensor& input, Tensor& output) {
  const bool same_layout = input.shape() == output.shape() && !random.OneIn(3);
  const Layout input_layout = same_layout ? output.layout() : input.layout();
  const int64_t size = std::max(input_layout.storage * SizeOf(input.dtype()), output.buffer().size());
  const Tensor storage = Tensor::Of(ACL_UINT8, {2 * size + 64});
  const auto place = [&](aclDataType dtype, Layout layout) {
    const int64_t shift = random.Pick(Shape{0, 0, random.Between(1, 3), random.Between(0, size / SizeOf(dtype))});
    layout.offset += shift;
    layout.storage += shift;
    return storage.View(dtype, layout);
  };
  const Tensor moved = place(input.dtype(), input_layout);
  for (int64_t i = 0; i < input.count(); ++i) std::memcpy(moved.At(i), input.At(i), SizeOf(input.dtype()));
  input = moved;
  output = place(output.dtype(), output.layout());
}

class Property : public testing::TestWithParam<Operator> {
 protected:
  static Scenario Draw(Random& random, int64_t max_count) { return GetParam().draw(random, max_count); }
};

TEST_P(Property, SmallTensorsMatchTheReference) {
  ForEachSeed(1500, [](Random& random) { ExpectRightResult(Draw(random, kFewElements)); });
}

TEST_P(Property, TensorsOfSeveralTilesMatchTheReference) {
  ForEachSeed(200, [](Random& random) { ExpectRightResult(Draw(random, kSeveralTiles)); });
}

TEST_P(Property, AnOverlappedInputIsReadFirst) {
  ForEachSeed(500, [](Random& random) {
    const Scenario apart = Draw(random, random.OneIn(8) ? kSeveralTiles : kFewElements);
    Scenario overlapping = apart;
    ShareStorage(random, PickPresent(random, overlapping.inputs), PickPresent(random, overlapping.outputs));
    ASSERT_TRUE(Succeeds(overlapping.call()));
    EXPECT_TRUE(apart.judge(apart.inputs, overlapping.outputs)) << overlapping.call();
  });
}

TEST_P(Property, BitsDependOnNeitherThreadsNorAddresses) {
  ForEachSeed(60, [](Random& random) {
    const Scenario first = Draw(random, random.OneIn(6) ? kManyElements : kFewElements);
    const ScopedThreads one(1);
    ExpectRightResult(first);
    for (const int count : {2, 5}) {
      const ScopedThreads several(count);
      const Scenario again = Relocated(first, random);
      ASSERT_TRUE(Succeeds(again.call()));
      for (size_t i = 0; i < first.outputs.size() && first.outputs[i]; ++i) {
        EXPECT_TRUE(SameBits(again.outputs[i], first.outputs[i])) << count << " threads" << again.call();
      }
    }
  });
}

INSTANTIATE_TEST_SUITE_P(, Property, testing::ValuesIn(AllOperators()), testing::PrintToStringParamName());

TEST(Threads, SeveralCallersShareThePool) {
  const ScopedThreads threads(3);
  ForEachSeed(2, [](Random& random) {
    const auto caller = [](uint64_t seed) {
      Random own(seed);
      const Scenario scenario = own.Pick(AllOperators()).draw(own, kManyElements);
      const Call call = scenario.call();
      for (int i = 0; i < 10; ++i) ASSERT_TRUE(Succeeds(call));
      EXPECT_TRUE(scenario.HasRightResult()) << call;
    };
    std::vector<std::jthread> callers;
    while (callers.size() < 6) callers.emplace_back(caller, random.Bits());
  });
}

}  // namespace
}  // namespace laneops::test
