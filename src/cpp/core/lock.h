// The library's one lock. fork() waits for it, so a child inherits neither it held nor what it guards half changed.
// That is not so of a std::mutex, or of the hidden lock of a static that is initialised on first use.
#pragma once

#include <atomic>

namespace laneops {

// Holds the lock while it lives. A thread may take it again. It is for bookkeeping, never for an operator's work.
class LibraryLock {
 public:
#ifdef __EMSCRIPTEN__
  // One thread makes every call, and nothing forks.
  LibraryLock() {}  // NOLINT(modernize-use-equals-default): a trivial one would be an unused variable
#else
  LibraryLock();
  ~LibraryLock();
#endif
  LibraryLock(const LibraryLock&) = delete;
  LibraryLock& operator=(const LibraryLock&) = delete;
};

// The pointer in `slot`, which the first call gets from `make`.
template <class T, class Make>
T* Once(std::atomic<T*>& slot, Make make) {
  if (T* const made = slot.load(std::memory_order_acquire)) return made;
  const LibraryLock lock;
  if (slot == nullptr) slot = make();
  return slot;
}

}  // namespace laneops
