// Shared ownership. Unlike std::shared_ptr, it lets an allocation fail without an exception.
#pragma once

#include <atomic>
#include <cstdint>

namespace laneops {

// A base for a `Derived` that comes from `new` with one owner, and is deleted when its last owner releases it.
template <class Derived>
class Shared {
 public:
  void Retain() const { owners_.fetch_add(1, std::memory_order_relaxed); }
  void Release() const {
    if (owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete static_cast<const Derived*>(this);
  }

 private:
  mutable std::atomic<int64_t> owners_ = 1;
};

}  // namespace laneops
