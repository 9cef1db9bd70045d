#include "runtime/executor.h"

#include <cstring>
#include <utility>

namespace laneops {
namespace {

// Bytes that one allocation can have: 4 GiB in WebAssembly, and more than any machine has elsewhere.
constexpr int64_t kAddressSpace = sizeof(void*) == 4 ? int64_t{1} << 32 : int64_t{1} << 57;

// Integer arithmetic, since phase 1 compares addresses that it may not dereference.
uint64_t At(void* address, int64_t offset) {
  return reinterpret_cast<uintptr_t>(address) + static_cast<uint64_t>(offset);
}

bool SameElements(const Operand& a, void* a_address, const Operand& b, void* b_address) {
  return At(a_address, a.origin_byte) == At(b_address, b.origin_byte) && SizeOf(a.dtype) == SizeOf(b.dtype) &&
         a.shape == b.shape && a.strides == b.strides;
}

std::byte* Aligned(void* workspace) {
  const uintptr_t padding = -reinterpret_cast<uintptr_t>(workspace) % kWorkspaceAlignment;
  return static_cast<std::byte*>(workspace) + padding;
}

}  // namespace

bool Executor::Overlap(const Addresses& addresses, int a, int b) const {
  const Operand& first = operands_[a];
  const Operand& second = operands_[b];
  return At(addresses[a], first.first_byte) < At(addresses[b], second.end_byte) &&
         At(addresses[b], second.first_byte) < At(addresses[a], first.end_byte) && !first.empty() && !second.empty() &&
         addresses[a] != nullptr && addresses[b] != nullptr;
}

int Executor::ThreatTo(const Addresses& addresses, int input) const {
  for (int output = first_output_; output < operand_count_; ++output) {
    if (!Overlap(addresses, input, output)) continue;
    const bool in_place = input == 0 && plan_->works_in_place() &&
                          SameElements(operands_[input], addresses[input], operands_[output], addresses[output]);
    if (!in_place) return output;
  }
  return -1;
}

Status Executor::CheckOutputsAreDisjoint(const Addresses& addresses) const {
  for (int a = first_output_; a < operand_count_; ++a) {
    for (int b = a + 1; b < operand_count_; ++b) {
      if (!Overlap(addresses, a, b)) continue;
      return {Code::kInvalidArgument,
              op_,
              "{} overlaps {}; expected outputs whose byte ranges are disjoint",
              {operands_[a].name, operands_[b].name}};
    }
  }
  return {};
}

bool Executor::IsFreeOfOverlaps(const Addresses& addresses) const {
  if (!plan_) return true;
  for (int input = 0; input < first_output_; ++input) {
    if (ThreatTo(addresses, input) >= 0) return false;
  }
  return CheckOutputsAreDisjoint(addresses).ok();
}

Status Executor::CheckAddressable() const {
  for (int slot = 0; slot < operand_count_; ++slot) {
    const Operand& operand = operands_[slot];
    if (operand.span() < kAddressSpace) continue;
    return {Code::kOutOfMemory,
            op_,
            "{} of shape {} spans {} bytes; expected less than the address space, {}",
            {operand.name, operand.shape, operand.span(), kAddressSpace}};
  }
  return {};
}

Status Executor::Adopt(PlanPtr plan, const Addresses& addresses) {
  if (!plan) return {Code::kOutOfMemory, op_, "there is no memory left for the plan"};
  plan_ = std::move(plan);

  WorkspaceLayout layout;
  layout.Reserve(plan_->workspace_size());
  for (int input = 0; input < first_output_; ++input) {
    if (ThreatTo(addresses, input) >= 0) snapshots_[input] = layout.Reserve(operands_[input].span());
  }
  if (layout.size() >= kAddressSpace - kWorkspaceAlignment) {
    return {Code::kOutOfMemory,
            op_,
            "the workspace needs {} bytes; expected less than the address space, {}",
            {layout.size(), kAddressSpace}};
  }
  workspace_size_ = layout.size() == 0 ? 0 : layout.size() + kWorkspaceAlignment - 1;
  return CheckOutputsAreDisjoint(addresses);
}

Status Executor::Run(const Addresses& addresses, void* workspace, uint64_t workspace_size) const {
  if (workspace == nullptr && workspace_size > 0) {
    return {Code::kNullArgument, op_, "workspace is null; expected {} bytes", {workspace_size}};
  }
  Origins origins = {};
  for (int slot = 0; slot < operand_count_; ++slot) {
    const Operand& operand = operands_[slot];
    if (operand.empty()) continue;
    if (addresses[slot] == nullptr) {
      return {Code::kNullArgument, op_, "the data of {} is null; expected an address", {operand.name}};
    }
    origins[slot] = static_cast<std::byte*>(addresses[slot]) + operand.origin_byte;
  }
  if (workspace_size < workspace_size_) {
    return {
        Code::kInvalidArgument, op_, "workspace has {} bytes; expected at least {}", {workspace_size, workspace_size_}};
  }
  if (!plan_) return {};
  if (operand_count_ - first_output_ > 1) {
    if (Status status = CheckOutputsAreDisjoint(addresses); !status.ok()) return status;
  }

  std::byte* const scratch = workspace_size_ > 0 ? Aligned(workspace) : nullptr;
  for (int input = 0; input < first_output_; ++input) {
    const int output = ThreatTo(addresses, input);
    if (output < 0) continue;
    const Operand& operand = operands_[input];
    if (snapshots_[input] == kNoSnapshot) {
      return {
          Code::kInvalidArgument,
          op_,
          "{} overlaps {}, which phase 1 did not plan for; expected no overlap, or a plan made with these addresses",
          {operand.name, operands_[output].name}};
    }
    // The gaps are saved too: with its layout unchanged, the input gives the same bits as if nothing overlapped.
    const int64_t lead = operand.origin_byte - operand.first_byte;
    std::byte* const snapshot = scratch + snapshots_[input];
    std::memcpy(snapshot, origins[input] - lead, static_cast<size_t>(operand.span()));
    origins[input] = snapshot + lead;
  }
  plan_->Run(origins, scratch);
  return {};
}

}  // namespace laneops
