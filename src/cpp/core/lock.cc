#include "core/lock.h"

#ifndef __EMSCRIPTEN__
#include <pthread.h>

#include <mutex>

namespace laneops {
namespace {

constinit std::mutex mutex;
// Counted here, because a child cannot unlock a std::recursive_mutex: its thread has another id.
constinit thread_local int depth = 0;

void Lock() {
  if (depth++ == 0) mutex.lock();
}

void Unlock() {
  if (--depth == 0) mutex.unlock();
}

[[gnu::constructor]] void HoldAcrossFork() { pthread_atfork(Lock, Unlock, Unlock); }

}  // namespace

LibraryLock::LibraryLock() { Lock(); }
LibraryLock::~LibraryLock() { Unlock(); }

}  // namespace laneops
#endif  // __EMSCRIPTEN__
