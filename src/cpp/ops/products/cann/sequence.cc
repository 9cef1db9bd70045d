#include "ops/products/cann/sequence.h"

#include <algorithm>
#include <utility>

namespace laneops::products {

Placed Sequence::AddTemporary(DType dtype, const Dims& shape) {
  const View view = View::Dense(dtype, shape);
  temporaries_.push_back(layout_.Reserve(Checked(view.count()) * static_cast<int64_t>(SizeOf(dtype))));
  return {kMaxOperands + temporaries_.size() - 1, view};
}

void Sequence::Add(PlanPtr step, std::initializer_list<int> slots) {
  if (refusal_ == nullptr) refusal_ = step ? step->refusal() : "there is no memory left for the plan";
  if (refusal_ != nullptr) return;
  step_workspace_ = std::max(step_workspace_, step->workspace_size());
  steps_[count_++] = {std::move(step), slots};
}

int64_t Sequence::workspace_size() const { return (Checked(layout_.size()) + step_workspace_).value(); }

void Sequence::Run(const Origins& origins, std::byte* workspace) const {
  for (const Step& step : std::span(steps_).first(count_)) {
    std::byte* own[kMaxOperands] = {};
    for (int i = 0; i < step.slots.size(); ++i) {
      const int slot = step.slots[i];
      if (slot == Placed::kAbsent) continue;
      own[i] = slot < kMaxOperands ? origins[slot] : workspace + temporaries_[slot - kMaxOperands];
    }
    step.plan->Run(own, workspace + layout_.size());
  }
}

}  // namespace laneops::products
