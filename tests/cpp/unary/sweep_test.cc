// The worst error of each function on the SIMD target in use, over 17 million floats and 2 million doubles.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "support/random.h"
#include "unary/functions.h"

namespace laneops::test {
namespace {

TEST(Unary, SweepsFloatsAndDoubles) {
  constexpr int64_t kBatch = 1 << 16;
  constexpr uint64_t kStep = 251;
  for (const Function& function : kFunctions) {
    if (function.accuracy < Accuracy::kFourUlps) continue;
    Real of_floats = 0;
    for (uint64_t first = 0; first <= UINT32_MAX; first += kStep * kBatch) {
      const Tensor x = EvenlySpacedBits(ACL_FLOAT, first, kStep, kBatch);
      of_floats = std::max(of_floats, WorstErrorOn(function, x, ACL_FLOAT).error);
    }
    Random random(1);
    const Tensor x = Tensor::Of(ACL_DOUBLE, {32 * kBatch}).Fill([&](int64_t i) {
      const int64_t exponent = i % 8 == 0 ? random.Between(-1074, 1023) : random.Between(-4, 10);
      return std::ldexp(random.Uniform(-1, 1), static_cast<int>(exponent));
    });
    const Real of_doubles = WorstErrorOn(function, x, ACL_DOUBLE).error;
    std::printf("%-18s float32 %.2Lf  float64 %.2Lf\n", function.name, of_floats, of_doubles);
    EXPECT_LE(std::max(of_floats, of_doubles), 4) << function.name;
  }
}

}  // namespace
}  // namespace laneops::test
