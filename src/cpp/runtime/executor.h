// A plan with its operands' layouts: checks addresses and the workspace, protects overlapped inputs, and runs.
#pragma once

#include <cstdint>
#include <span>

#include "core/format.h"
#include "core/heap_array.h"
#include "core/promotion.h"
#include "core/status.h"
#include "core/view.h"
#include "runtime/cut.h"
#include "runtime/plan.h"

namespace laneops {

// A view that has passed the checks. Its axes of length 1 have stride 0.
struct Operand : View {
  int64_t span() const { return end_byte - first_byte; }
  bool empty() const { return span() == 0; }

  const char* name = "";
  Format format = Format::kNd;
  Weakness weakness;
  bool present = false;
  bool is_output = false;
  // Offsets from the start of the storage: the origin, and the bytes that the elements lie within.
  int64_t origin_byte = 0;
  int64_t first_byte = 0;
  int64_t end_byte = 0;
};

// The start of each operand's storage.
using Addresses = std::span<void* const>;

class Executor {
 public:
  explicit Executor(const char* op) : op_(op) {}

  // Phase 2. `workspace` may have any alignment. A refusal writes nothing.
  Status Run(Addresses addresses, void* workspace, uint64_t workspace_size) const;

  // Whether no output overlaps another operand in a way that phase 1 must refuse or provide for.
  bool IsFreeOfOverlaps(Addresses addresses) const;

  uint64_t workspace_size() const { return workspace_size_; }
  const char* path() const { return plan_ ? plan_->path() : "nothing to do"; }
  std::span<const Operand> operands() const { return operands_.span(); }
  const Cut& cut() const { return cut_; }
  // Null when every output is empty.
  const Plan* plan() const { return plan_.get(); }

 private:
  friend class Check;

  int count() const { return static_cast<int>(operands_.size()); }
  Status CheckAddressable() const;
  // Takes the plan, and sizes the workspace for the overlaps that `addresses` have.
  Status Adopt(PlanPtr plan, Addresses addresses);
  bool Overlap(Addresses addresses, int a, int b) const;
  // The output whose writing could change an input before it is read, or -1.
  int ClobberingOutput(Addresses addresses, int input) const;
  Status CheckOutputsAreDisjoint(Addresses addresses) const;
  Status SaveInput(int input, int output, std::byte*& origin, std::byte* workspace) const;

  static constexpr int64_t kNoSnapshot = -1;

  const char* op_;
  int first_output_ = 0;  // inputs come first
  HeapArray<Operand> operands_;
  PlanPtr plan_;
  Cut cut_;
  // Offsets into the workspace: where each overlapped input is saved before the plan runs, and where the origins of a
  // long list of operands go.
  HeapArray<int64_t, kMaxOperands> snapshots_;
  int64_t spilled_origins_ = 0;
  uint64_t workspace_size_ = 0;
};

}  // namespace laneops
