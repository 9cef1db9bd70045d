// A plan with its operands' layouts: checks addresses and the workspace, protects overlapped inputs, and runs.
#pragma once

#include <array>
#include <cstdint>

#include "core/format.h"
#include "core/status.h"
#include "core/view.h"
#include "runtime/plan.h"

namespace laneops {

// A view that has passed the checks. Its axes of length 1 have stride 0.
struct Operand : View {
  int64_t span() const { return end_byte - first_byte; }
  bool empty() const { return span() == 0; }

  const char* name = "";
  Format format = Format::kNd;
  bool present = false;
  bool is_output = false;
  // Offsets from the start of the storage: the origin, and the bytes that the elements lie within.
  int64_t origin_byte = 0;
  int64_t first_byte = 0;
  int64_t end_byte = 0;
};

// The start of each operand's storage.
using Addresses = std::array<void*, kMaxOperands>;

class Executor {
 public:
  explicit Executor(const char* op) : op_(op) {}

  // Phase 2. `workspace` may have any alignment. A refusal writes nothing.
  Status Run(const Addresses& addresses, void* workspace, uint64_t workspace_size) const;

  // Whether no output overlaps another operand in a way that phase 1 must refuse or provide for.
  bool IsFreeOfOverlaps(const Addresses& addresses) const;

  uint64_t workspace_size() const { return workspace_size_; }
  const char* path() const { return plan_ ? plan_->path() : "nothing to do"; }
  const Operand& operand(int slot) const { return operands_[slot]; }

 private:
  friend class Check;

  Status CheckAddressable() const;
  // Takes the plan, and sizes the workspace for the overlaps that `addresses` have.
  Status Adopt(PlanPtr plan, const Addresses& addresses);
  bool Overlap(const Addresses& addresses, int a, int b) const;
  // The output whose writing could change an input before it is read, or -1.
  int ThreatTo(const Addresses& addresses, int input) const;
  Status CheckOutputsAreDisjoint(const Addresses& addresses) const;

  static constexpr int64_t kNoSnapshot = -1;

  const char* op_;
  int first_output_ = 0;  // inputs come first
  int operand_count_ = 0;
  std::array<Operand, kMaxOperands> operands_;
  PlanPtr plan_;  // null when every output is empty
  // Where in the workspace an overlapped input is saved before the plan runs.
  std::array<int64_t, kMaxOperands> snapshots_ = {kNoSnapshot, kNoSnapshot, kNoSnapshot, kNoSnapshot};
  uint64_t workspace_size_ = 0;
};

}  // namespace laneops
