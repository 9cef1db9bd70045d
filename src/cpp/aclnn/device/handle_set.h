#pragma once

#include <atomic>
#include <cstdint>
#include <unordered_set>

#include "core/lock.h"

namespace laneops {

// The live handles of one kind, so that a stale or foreign one is refused instead of followed.
class HandleSet {
 public:
  // Makes up a handle that points to nothing and is never given out again.
  void* Create() {
    const LibraryLock lock;
    void* handle = reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(this) + ++created_);
    keys_.insert(Key(handle));
    return handle;
  }

  void Insert(const void* handle) {
    const LibraryLock lock;
    keys_.insert(Key(handle));
  }

  bool Contains(const void* handle) const {
    const LibraryLock lock;
    return keys_.contains(Key(handle));
  }

  // Returns whether the handle was live.
  bool Erase(const void* handle) {
    const LibraryLock lock;
    return keys_.erase(Key(handle)) > 0;
  }

 private:
  // Inverted, so that a leak checker still finds the buffers that a program forgets.
  static uintptr_t Key(const void* handle) { return ~reinterpret_cast<uintptr_t>(handle); }

  std::unordered_set<uintptr_t> keys_;
  uintptr_t created_ = 0;
};

// The one set for each `Kind`. It is never destroyed, because programs free handles from static destructors.
template <class Kind>
HandleSet& Live() {
  static constinit std::atomic<HandleSet*> handles = nullptr;
  return *Once(handles, [] { return new HandleSet; });
}

}  // namespace laneops
