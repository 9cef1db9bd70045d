#include "runtime/executor.h"

#include <algorithm>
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
  return At(a_address, a.origin_byte) == At(b_address, b.origin_byte) && BitsOf(a.dtype) == BitsOf(b.dtype) &&
         a.shape == b.shape && a.strides == b.strides;
}

std::byte* Aligned(void* workspace) {
  const uintptr_t padding = -reinterpret_cast<uintptr_t>(workspace) % kWorkspaceAlignment;
  return static_cast<std::byte*>(workspace) + padding;
}

}  // namespace

bool Executor::Overlap(Addresses addresses, int a, int b) const {
  const Operand& first = operands_[a];
  const Operand& second = operands_[b];
  return At(addresses[a], first.first_byte) < At(addresses[b], second.end_byte) &&
         At(addresses[b], second.first_byte) < At(addresses[a], first.end_byte) && !first.empty() && !second.empty() &&
         addresses[a] != nullptr && addresses[b] != nullptr;
}

int Executor::ClobberingOutput(Addresses addresses, int input) const {
  for (int output = first_output_; output < count(); ++output) {
    if (!Overlap(addresses, input, output)) continue;
    const bool in_place = plan_->works_in_place() &&
                          SameElements(operands_[input], addresses[input], operands_[output], addresses[output]);
    if (!in_place) return output;
  }
  return -1;
}

Status Executor::CheckOutputsAreDisjoint(Addresses addresses) const {
  for (int a = first_output_; a < count(); ++a) {
    for (int b = a + 1; b < count(); ++b) {
      if (!Overlap(addresses, a, b)) continue;
      return {Code::kInvalidArgument,
              op_,
              "{} overlaps {}; expected outputs whose byte ranges are disjoint",
              {operands_[a].name, operands_[b].name}};
    }
  }
  return {};
}

bool Executor::IsFreeOfOverlaps(Addresses addresses) const {
  if (!plan_) return true;
  for (int input = 0; input < first_output_; ++input) {
    if (ClobberingOutput(addresses, input) >= 0) return false;
  }
  return CheckOutputsAreDisjoint(addresses).ok();
}

Status Executor::CheckAddressable() const {
  for (int slot = 0; slot < count(); ++slot) {
    const Operand& operand = operands_[slot];
    if (operand.span() < kAddressSpace) continue;
    return {Code::kOutOfMemory,
            op_,
            "{} of shape {} spans {} bytes; expected less than the address space, {}",
            {operand.name, operand.shape, operand.span(), kAddressSpace}};
  }
  return {};
}

Status Executor::Adopt(PlanPtr plan, Addresses addresses) {
  if (!plan || !snapshots_.Allocate(first_output_))
    return {Code::kOutOfMemory, op_, "there is no memory left for the plan"};
  plan_ = std::move(plan);

  WorkspaceLayout layout;
  layout.Reserve(plan_->workspace_size());
  for (int input = 0; input < first_output_; ++input) {
    snapshots_[input] = ClobberingOutput(addresses, input) >= 0 ? layout.Reserve(operands_[input].span()) : kNoSnapshot;
  }
  if (count() > kMaxOperands) spilled_origins_ = layout.Reserve(count() * int64_t{sizeof(std::byte*)});
  if (layout.size() >= kAddressSpace - kWorkspaceAlignment) {
    return {Code::kOutOfMemory,
            op_,
            "the workspace needs {} bytes; expected less than the address space, {}",
            {layout.size(), kAddressSpace}};
  }
  workspace_size_ = layout.size() == 0 ? 0 : layout.size() + kWorkspaceAlignment - 1;
  return CheckOutputsAreDisjoint(addresses);
}

// The gaps are saved too: with its layout unchanged, the input gives the same bits as if nothing overlapped.
Status Executor::SaveInput(int input, int output, std::byte*& origin, std::byte* workspace) const {
  const Operand& operand = operands_[input];
  if (snapshots_[input] == kNoSnapshot) {
    return {Code::kInvalidArgument,
            op_,
            "{} overlaps {}, which phase 1 did not plan for; expected no overlap, or a plan made with these addresses",
            {operand.name, operands_[output].name}};
  }
  const int64_t lead = operand.origin_byte - operand.first_byte;
  std::byte* const snapshot = workspace + snapshots_[input];
  std::memcpy(snapshot, origin - lead, static_cast<size_t>(operand.span()));
  origin = snapshot + lead;
  return {};
}

Status Executor::Run(Addresses addresses, void* workspace, uint64_t workspace_size) const {
  if (workspace == nullptr && workspace_size > 0) {
    return {Code::kNullArgument, op_, "workspace is null; expected {} bytes", {workspace_size}};
  }
  for (int slot = 0; slot < count(); ++slot) {
    if (addresses[slot] != nullptr || operands_[slot].empty()) continue;
    return {Code::kNullArgument, op_, "the data of {} is null; expected an address", {operands_[slot].name}};
  }
  if (workspace_size < workspace_size_) {
    return {
        Code::kInvalidArgument, op_, "workspace has {} bytes; expected at least {}", {workspace_size, workspace_size_}};
  }
  if (!plan_) return {};
  if (count() - first_output_ > 1) {
    if (Status status = CheckOutputsAreDisjoint(addresses); !status.ok()) return status;
  }

  std::byte* const scratch = workspace_size_ > 0 ? Aligned(workspace) : nullptr;
  std::byte* few_origins[kMaxOperands] = {};
  std::byte** const origins =
      count() > kMaxOperands ? reinterpret_cast<std::byte**>(scratch + spilled_origins_) : few_origins;
  for (int slot = 0; slot < count(); ++slot) {
    const Operand& operand = operands_[slot];
    origins[slot] = operand.empty() ? nullptr : static_cast<std::byte*>(addresses[slot]) + operand.origin_byte;
    const int output = slot < first_output_ ? ClobberingOutput(addresses, slot) : -1;
    if (output < 0) continue;
    if (Status status = SaveInput(slot, output, origins[slot], scratch); !status.ok()) return status;
  }
  return plan_->TryRun(op_, {origins, static_cast<size_t>(std::max(count(), kMaxOperands))}, scratch);
}

}  // namespace laneops
