#include "runtime/threads.h"

#ifdef LANEOPS_THREADS
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/lock.h"
#include "runtime/float_mode.h"
#endif

namespace laneops {
namespace {

using Body = FunctionRef<void(int64_t task, int worker)>;

#ifdef LANEOPS_THREADS

// One ParallelFor, on its caller's stack.
struct Job {
  void Work(int worker) {
    for (int64_t task = next_task++; task < tasks; task = next_task++) body(task, worker);
  }

  const Body& body;
  const int64_t tasks;
  std::atomic<int64_t> next_task = 0;
  std::atomic<int> next_worker = 1;
  std::atomic<int> helpers_done = 0;
};

// A thread of the pool. It is never joined, which could only delay or hang the process's exit. The pools of Eigen and
// Highway end the process when a thread or its queue cannot be had, and cannot start afresh after a fork.
class alignas(64) Helper {
 public:
  bool Start() {
    invitation_ = nullptr;
    pthread_t thread;
    if (sem_init(&doorbell_, 0, 0) != 0 || pthread_create(&thread, nullptr, Serve, this) != 0) return false;
    pthread_detach(thread);
    return true;
  }

  // Fails while the helper has another job.
  bool Invite(Job& job) {
    if (!Replace(nullptr, &job)) return false;
    sem_post(&doorbell_);
    return true;
  }

  // Succeeds if the helper was invited and has not begun. It then never touches the job.
  bool Withdraw(Job& job) { return Replace(&job, nullptr); }

 private:
  // Some tens of microseconds: the steps of one operator come sooner than a sleeping thread wakes.
  static constexpr int kSpins = 20'000;

  static void* Serve(void* self) {
    const DefaultFloatMode mode;
    for (auto& helper = *static_cast<Helper*>(self);;) {
      helper.AwaitDoorbell();
      helper.Help();
    }
  }

  void AwaitDoorbell() {
    for (int spin = 0; spin < kSpins; ++spin) {
      if (sem_trywait(&doorbell_) == 0) return;
    }
    sem_wait(&doorbell_);
  }

  void Help() {
    void* const invitation = invitation_;
    if (invitation == nullptr || !Replace(invitation, this)) return;
    Job& job = *static_cast<Job*>(invitation);
    job.Work(job.next_worker++);
    // In this order, the caller's next job finds the helper free.
    invitation_ = nullptr;
    ++job.helpers_done;
  }

  bool Replace(void* expected, void* desired) { return invitation_.compare_exchange_strong(expected, desired); }

  // Null when free, a job when invited to it, and the helper itself while it works.
  std::atomic<void*> invitation_ = nullptr;
  sem_t doorbell_ = {};
};

constinit Helper helpers[kMaxThreads - 1];
constinit std::atomic<int> helpers_started = 0;

#ifndef __EMSCRIPTEN__
// A child has none of its parent's threads, and starts its own when it needs them.
[[gnu::constructor]] void ForgetHelpersAfterFork() {
  pthread_atfork(nullptr, nullptr, [] { helpers_started = 0; });
}
#endif

// Grows the pool to `wanted` helpers, or as far as the system allows, and returns its size.
int StartHelpers(int wanted) {
  if (helpers_started < wanted) {
    const LibraryLock lock;
    while (helpers_started < wanted && helpers[helpers_started].Start()) ++helpers_started;
  }
  return helpers_started;
}

void Share(int threads, int64_t tasks, const Body& body) {
  const int pool_size = StartHelpers(std::min(threads, kMaxThreads) - 1);
  const int64_t wanted = std::min<int64_t>(threads, tasks) - 1;
  Job job = {body, tasks};
  int asked = 0;
  int invited = 0;
  while (asked < pool_size && invited < wanted) invited += helpers[asked++].Invite(job) ? 1 : 0;
  job.Work(0);
  while (asked > 0) invited -= helpers[--asked].Withdraw(job) ? 1 : 0;
  while (job.helpers_done != invited) sched_yield();
}

#endif  // LANEOPS_THREADS

}  // namespace

bool HasThreads() {
#ifdef LANEOPS_THREADS
  return true;
#else
  return false;
#endif
}

int AvailableProcessors() {
#if !defined(LANEOPS_THREADS)
  return 1;
#else
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return std::min(CPU_COUNT(&allowed), kMaxThreads);
#endif
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, kMaxThreads);
#endif
}

void ParallelFor([[maybe_unused]] int threads, int64_t tasks, Body body) {
#ifdef LANEOPS_THREADS
  if (threads > 1 && tasks > 1) return Share(threads, tasks, body);
#endif
  for (int64_t task = 0; task < tasks; ++task) body(task, 0);
}

}  // namespace laneops
