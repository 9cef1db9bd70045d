// Random valid calls of every operator but QR and lstsq, each with the means to judge its result.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <vector>

#include "support/call.h"
#include "support/random.h"

namespace laneops::test {

using Tensors = std::vector<Tensor>;

// The tensors may be swapped for others with the same elements. Optional ones may be null, and come last.
struct Scenario {
  Call call() const { return make_call(inputs, outputs); }
  testing::AssertionResult HasRightResult() const { return judge(inputs, outputs); }

  Tensors inputs;
  Tensors outputs;
  std::function<Call(const Tensors& in, const Tensors& out)> make_call;
  std::function<testing::AssertionResult(const Tensors& in, const Tensors& out)> judge;
};

struct Operator {
  const char* name;
  Scenario (*draw)(Random& random, int64_t max_count);
};

inline void PrintTo(const Operator& op, std::ostream* stream) { *stream << op.name; }

const std::vector<Operator>& AllOperators();

// Element counts on the scale of a SIMD vector, of several of the engine's tiles, and of work that threads share.
inline constexpr int64_t kFewElements = 300;
inline constexpr int64_t kSeveralTiles = 20'000;
inline constexpr int64_t kManyElements = 400'000;

}  // namespace laneops::test
