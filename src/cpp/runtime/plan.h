// What phase 1 makes and phase 2 runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "core/arithmetic.h"

namespace laneops {

// An operator's tensors are numbered in the order of its arguments, absent ones included.
inline constexpr int kMaxOperands = 4;

// Each operand's element (0, ..., 0). An input overlaps no output, unless the plan works in place.
using Origins = std::array<std::byte*, kMaxOperands>;

inline constexpr int64_t kWorkspaceAlignment = 64;

// Hands out aligned offsets into a workspace that does not exist yet.
class WorkspaceLayout {
 public:
  int64_t Reserve(Checked bytes) {
    const int64_t offset = size();
    const Checked padded = bytes + (kWorkspaceAlignment - 1);
    size_ += padded.overflowed() ? padded : padded.value() / kWorkspaceAlignment * kWorkspaceAlignment;
    return offset;
  }

  // The largest int64 if the sum overflowed, which the executor refuses as too large.
  int64_t size() const { return size_.value(); }

 private:
  Checked size_ = 0;
};

class Plan {
 public:
  Plan() = default;
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  virtual ~Plan() = default;

  // Cannot fail, and allocates nothing. `workspace` is aligned to kWorkspaceAlignment, and holds anything.
  virtual void Run(const Origins& origins, std::byte* workspace) const = 0;

  virtual int64_t workspace_size() const = 0;
  // A few words on the chosen algorithm, for the log.
  virtual const char* path() const = 0;
  // Whether the first input may be the output itself, element for element.
  virtual bool works_in_place() const { return false; }
};

using PlanPtr = std::unique_ptr<Plan>;

// Null when memory has run out.
template <class Concrete, class... Args>
PlanPtr MakePlan(Args&&... args) {
  return PlanPtr(new (std::nothrow) Concrete(std::forward<Args>(args)...));
}

}  // namespace laneops
