#include "aclnn/plan_cache.h"

#include <array>
#include <utility>

namespace laneops {
namespace {

constexpr int kSlotBits = 6;

// Plain pointers, so that a call from a destructor that runs after the cleaner's still finds valid slots.
constinit thread_local std::array<const SharedPlan*, 1 << kSlotBits> slots = {};

void Replace(const SharedPlan*& slot, const SharedPlan* plan) {
  if (const SharedPlan* old = std::exchange(slot, plan)) old->Release();
}

struct Cleaner {
  ~Cleaner() {
    for (const SharedPlan*& slot : slots) Replace(slot, nullptr);
  }
};

const SharedPlan*& SlotFor(const PlanKey& key) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return slots[(key.hash() * kGoldenRatio) >> (64 - kSlotBits)];
}

}  // namespace

const SharedPlan* RecallPlan(const PlanKey& key, Addresses addresses) {
  const SharedPlan* plan = SlotFor(key);
  return plan != nullptr && key.is_complete() && plan->key == key && plan->executor->IsFreeOfOverlaps(addresses)
             ? plan
             : nullptr;
}

void RememberPlan(const SharedPlan& plan, Addresses addresses) {
  if (!plan.key.is_complete() || !plan.executor->IsFreeOfOverlaps(addresses)) return;
  thread_local const Cleaner cleaner;
  plan.Retain();
  Replace(SlotFor(plan.key), &plan);
}

}  // namespace laneops
