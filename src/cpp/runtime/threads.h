// The one thread pool. Without LANEOPS_THREADS everything runs on the caller.
#pragma once

#include <cstdint>

#include "core/function_ref.h"

namespace laneops {

inline constexpr int kMaxThreads = 256;

// Whether this build has a pool.
bool HasThreads();

// The processors that this process may run on, at most kMaxThreads.
int AvailableProcessors();

// Calls body(task, worker) once for each task in [0, tasks), and returns when all have finished. Tasks start in
// order. `worker` is below min(threads, tasks), and no two calls that run at once share it, so it can index scratch
// memory. The caller works too, and never waits for a thread that has not started: a task must not wait for a later
// one. Pass the plan's whole `threads`, which sizes the pool, and limit the workers through `tasks`. Where the system
// refuses a thread, the others do its share.
void ParallelFor(int threads, int64_t tasks, FunctionRef<void(int64_t task, int worker)> body);

}  // namespace laneops
