// What phase 1 makes and phase 2 runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "core/arithmetic.h"
#include "core/status.h"

namespace laneops {

// An operator's tensors are numbered in the order of its arguments, absent ones included. Only one that takes a list
// has more than this.
inline constexpr int kMaxOperands = 8;

// Each operand's element (0, ..., 0), or null if it is absent or empty; at least kMaxOperands of them. An input
// overlaps no output, unless the plan works in place.
using Origins = std::span<std::byte* const>;

inline constexpr int64_t kWorkspaceAlignment = 64;

// Hands out aligned offsets into a workspace that does not exist yet.
class WorkspaceLayout {
 public:
  LANEOPS_ONE_COPY int64_t Reserve(Checked bytes) {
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

  // What phase 2 calls. A plan that only its data can show to be wrong, such as by an index, refuses here before it
  // writes. `op` starts the message.
  virtual Status TryRun(const char* /*op*/, const Origins& origins, std::byte* workspace) const {
    Run(origins, workspace);
    return {};
  }

  virtual int64_t workspace_size() const = 0;
  // A few words on the chosen algorithm, for the log.
  virtual const char* path() const = 0;
  // Why the plan cannot run, if it turned out so: phase 1 then refuses.
  virtual const char* refusal() const { return nullptr; }
  // Whether any input may be the output itself, element for element.
  virtual bool works_in_place() const { return false; }
};

using PlanPtr = std::unique_ptr<Plan>;

// Null when memory has run out.
template <class Concrete, class... Args>
PlanPtr MakePlan(Args&&... args) {
  return PlanPtr(new (std::nothrow) Concrete(std::forward<Args>(args)...));
}

}  // namespace laneops
