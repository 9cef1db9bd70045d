// Seeded shapes, layouts and values for property tests.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "support/tensor.h"

namespace laneops::test {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Bits() { return engine_(); }
  // Both ends are included.
  int64_t Between(int64_t low, int64_t high) { return low + static_cast<int64_t>(Bits() % (high - low + 1)); }
  bool OneIn(int64_t n) { return Bits() % n == 0; }
  double Uniform(double low, double high) { return low + (high - low) * static_cast<double>(Bits() >> 11) * 0x1p-53; }

  template <class T>
  T Pick(const std::vector<T>& choices) {
    return choices[Bits() % choices.size()];
  }

  // Has at most about `max_count` elements, and often an axis of 1 to 8, a long axis, or none at all.
  Shape AnyShape(int64_t max_count, int min_rank = 0);
  // Dense, or any mixture of transposed, reversed, gapped and offset.
  Layout OutputLayout(const Shape& shape);
  // The same, or with elements that share their storage.
  Layout InputLayout(const Shape& shape);
  Placement AnyPlacement();

  Tensor Output(aclDataType dtype, const Shape& shape);
  // Each part of each element is uniform in [low, high], rounded to `dtype`.
  Tensor Input(aclDataType dtype, const Shape& shape, double low = -1, double high = 1);
  // Mixes ordinary numbers, ties, NaNs, infinities, zeros, subnormals and arbitrary bits.
  Tensor WildInput(aclDataType dtype, const Shape& shape);

 private:
  std::mt19937_64 engine_;
};

// Runs `test` on `count` seeds, and stops at the first failure. --gtest_random_seed=N gives other seeds.
void ForEachSeed(int count, const std::function<void(Random& random)>& test);

}  // namespace laneops::test
