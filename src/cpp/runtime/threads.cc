#include "runtime/threads.h"

#ifdef LANEOPS_THREADS
#include <sched.h>

#include <Eigen/ThreadPool>
#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#endif

namespace laneops {
namespace {

using Body = FunctionRef<void(int64_t task, int worker)>;

#ifdef LANEOPS_THREADS

// One ParallelFor. Jobs are static and reused, so that the caller may return while invitations to join are still
// queued: a late thread finds that its ticket has expired, and touches nothing else.
class alignas(64) Job {
 public:
  // Null when every job is taken, in which case the processors are busy anyway.
  static Job* Claim() {
    static Job jobs[32];
    for (Job& job : jobs) {
      if (!job.claimed_.exchange(true, std::memory_order_acquire)) return &job;
    }
    return nullptr;
  }

  void Run(Eigen::ThreadPool& pool, int helpers, int64_t tasks, const Body& body) {
    body_ = &body;
    tasks_ = tasks;
    next_task_ = 0;
    next_worker_ = 1;
    const uint32_t ticket = ticket_;
    // Two words fit inside a std::function, so this does not allocate.
    for (int i = 0; i < helpers; ++i) pool.Schedule([this, ticket] { Help(ticket); });
    Work(0);
    ++ticket_;
    while (inside_ != 0) std::this_thread::yield();
    claimed_.store(false, std::memory_order_release);
  }

 private:
  void Help(uint32_t ticket) {
    // Sequentially consistent: either this thread sees the ticket expire, or the caller sees it inside.
    ++inside_;
    if (ticket_ == ticket) Work(next_worker_++);
    --inside_;
  }

  void Work(int worker) {
    for (int64_t task = next_task_++; task < tasks_; task = next_task_++) (*body_)(task, worker);
  }

  std::atomic<bool> claimed_ = false;
  std::atomic<uint32_t> ticket_ = 0;
  std::atomic<int> inside_ = 0;
  std::atomic<int> next_worker_ = 0;
  std::atomic<int64_t> next_task_ = 0;
  int64_t tasks_ = 0;
  const Body* body_ = nullptr;
};

// A pool cannot grow, so a larger one takes over when more threads are asked for. None is ever destroyed: another
// caller may be using it, its threads sleep, and joining them at exit could only delay or hang the process.
Eigen::ThreadPool& PoolOfAtLeast(int threads) {
  struct Link {
    Eigen::ThreadPool pool;
    Link* previous;
  };
  static std::mutex mutex;
  static Link* newest = nullptr;
  const std::scoped_lock lock(mutex);
  if (newest == nullptr || newest->pool.NumThreads() < threads) {
    const int doubled = newest == nullptr ? 0 : 2 * newest->pool.NumThreads();
    newest = new Link{Eigen::ThreadPool(std::max(threads, doubled)), newest};
  }
  return newest->pool;
}

#endif  // LANEOPS_THREADS

}  // namespace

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
  if (Job* const job = threads > 1 && tasks > 1 ? Job::Claim() : nullptr) {
    return job->Run(PoolOfAtLeast(threads - 1), static_cast<int>(std::min<int64_t>(threads, tasks)) - 1, tasks, body);
  }
#endif
  for (int64_t task = 0; task < tasks; ++task) body(task, 0);
}

}  // namespace laneops
