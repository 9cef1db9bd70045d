// How work is divided between threads.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/arithmetic.h"
#include "runtime/threads.h"

namespace laneops {

// Splits `units` of work into ranges: one where waking a thread would cost more than it saves, and otherwise several
// for each thread, so that one that starts late does not hold up the others.
class WorkSplit {
 public:
  WorkSplit() = default;

  // `cost` is for the whole, in about the time of moving one byte through the cache.
  WorkSplit(int64_t units, Checked cost, int threads) : units_(units), per_task_(units), threads_(threads) {
    constexpr int64_t kLeastTaskCost = int64_t{192} * 1024;
    constexpr int64_t kLeastTasks = 4;
    constexpr int64_t kTasksPerThread = 16;
    if (threads == 1 || cost.value() < kLeastTasks * kLeastTaskCost) return;
    per_task_ = CeilDiv(units, std::min(cost.value() / kLeastTaskCost, threads * kTasksPerThread));
    tasks_ = CeilDiv(units, per_task_);
  }

  // How many threads may run at once, and so how many sets of scratch memory are needed.
  int64_t workers() const { return std::min<int64_t>(threads_, tasks_); }

  // Calls body(first, end, worker) for ranges of units.
  template <class Body>
  void Run(const Body& body) const {
    if (tasks_ == 1) return body(0, units_, 0);
    ParallelFor(threads_, tasks_, [&](int64_t task, int worker) {
      body(task * per_task_, std::min((task + 1) * per_task_, units_), worker);
    });
  }

 private:
  int64_t units_ = 0;
  int64_t per_task_ = 0;
  int64_t tasks_ = 1;
  int threads_ = 1;
};

}  // namespace laneops
