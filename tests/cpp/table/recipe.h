// Calls of any operator, guessed from its definition alone. Phase 1 is the judge of which guesses are valid.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/call.h"
#include "support/call.h"

namespace laneops::test {

// The members of every family.
const std::vector<const OpDef*>& AllOpDefs();

struct Form {
  DType dtype;
  Shape shape;
};

// A call without layouts or data.
struct Recipe {
  bool IsOutput(size_t slot) const;
  void SetList(size_t attr, const Shape& values);
  // Fills in the outputs' forms. Returns false if the operator refuses the rest.
  bool InferOutputs();

  // Both take one tensor for each slot. A call goes through the two phases of the C API.
  Call CallOn(const std::vector<Tensor>& tensors) const;
  Planned PlanOn(const std::vector<Tensor>& tensors, const Context& context) const;

  const OpDef* op;
  std::vector<std::optional<Form>> forms;
  std::array<Attr, kMaxAttrs> attrs;
  std::array<std::shared_ptr<const Shape>, kMaxAttrs> lists;  // what `attrs` point into
};

// Gives a number in [0, limit).
using Dice = std::function<int64_t(int64_t limit)>;

// The first input has about `shape`. The outputs are left out.
Recipe DrawRecipe(const OpDef& op, Shape shape, const Dice& dice);

}  // namespace laneops::test
