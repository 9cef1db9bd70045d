// A valid call of any operator, with random layouts and data.
#pragma once

#include <ostream>
#include <vector>

#include "support/random.h"
#include "table/recipe.h"

namespace laneops::test {

// Elements in the first input.
inline constexpr int64_t kFewTiles = 2000;
inline constexpr int64_t kSeveralTasks = 150000;

struct Trial {
  // The tensors as the library is to see them.
  std::vector<Tensor> described() const;
  Call call() const { return recipe.CallOn(described()); }
  // The same inputs at other addresses, and fresh outputs.
  Trial Relocated(Random& random) const;
  // The same with other layouts too.
  Trial Rearranged(Random& random) const;

  Recipe recipe;
  std::vector<Tensor> tensors;  // one for each slot; codes are held as uint8
};

std::ostream& operator<<(std::ostream& stream, const Trial& trial);

// Throws if no guess suits the operator: recipe.cc must then learn its kind of arguments.
Trial DrawTrial(const OpDef& op, Random& random, int64_t max_count);

}  // namespace laneops::test
