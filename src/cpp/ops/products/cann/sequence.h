// Plans that run one after another, and hand on their results in the workspace.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "core/inline_vector.h"
#include "core/view.h"
#include "runtime/plan.h"

namespace laneops::products {

// A tensor that a step reads or writes: an operand of the call, or a temporary.
struct Placed {
  static constexpr int kAbsent = -1;

  bool present() const { return slot != kAbsent; }

  int slot = kAbsent;
  View view;
};

class Sequence final : public Plan {
 public:
  Placed AddTemporary(DType dtype, const Dims& shape);
  // `slots` say where each operand of `step` is. A null step is one that memory ran out for.
  void Add(PlanPtr step, std::initializer_list<int> slots);

  void Run(const Origins& origins, std::byte* workspace) const override;
  int64_t workspace_size() const override;
  const char* path() const override { return "sequence"; }
  const char* refusal() const override { return refusal_; }

 private:
  static constexpr int kCapacity = 4;

  struct Step {
    PlanPtr plan;
    InlineVector<int, kMaxOperands> slots;
  };

  std::array<Step, kCapacity> steps_;
  int count_ = 0;
  WorkspaceLayout layout_;
  InlineVector<int64_t, kCapacity> temporaries_;
  int64_t step_workspace_ = 0;
  const char* refusal_ = nullptr;
};

}  // namespace laneops::products
