// Each thread's recent plans. aclnn programs run phase 1 before every call, mostly with layouts that they have used
// before, and for a small tensor planning costs far more than computing.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>

#include "aclnn/shared.h"
#include "core/inline_vector.h"
#include "core/view.h"
#include "runtime/executor.h"

namespace laneops {

// Everything that a plan depends on, apart from addresses.
class PlanKey {
 public:
  // A call with more words than this is planned every time.
  static constexpr int kCapacity = 128;

  void Add(uint64_t word) {
    is_complete_ = words_.size() < kCapacity;
    if (is_complete_) words_.push_back(word);
    hash_ = std::rotl(hash_, 7) ^ word;
  }

  void Add(DimSpan list) {
    Add(list.size());
    for (const int64_t value : list.first(std::min<size_t>(list.size(), kCapacity))) Add(value);
  }

  bool is_complete() const { return is_complete_; }
  uint64_t hash() const { return hash_; }

  friend bool operator==(const PlanKey& a, const PlanKey& b) {
    return std::equal(a.words_.begin(), a.words_.end(), b.words_.begin(), b.words_.end());
  }

 private:
  uint64_t hash_ = 0;
  bool is_complete_ = true;
  InlineVector<uint64_t, kCapacity> words_;
};

// Running an Executor changes nothing in it, so any number of handles and threads can share one.
struct SharedPlan : Shared<SharedPlan> {
  PlanKey key;
  std::unique_ptr<Executor> executor;
};

// The plan for `key` if it is right for `addresses` too, else null. Valid until this thread remembers another.
const SharedPlan* RecallPlan(const PlanKey& key, Addresses addresses);

// Keeps a plan that was made for `addresses`, unless it provides for an overlap among them.
void RememberPlan(const SharedPlan& plan, Addresses addresses);

}  // namespace laneops
