// The order of every left-looking factorization on strips. A bundle of strips is loaded, meets each earlier panel while
// it stays in cache, is factored and is stored. Bundles are the tasks of the threads, and a strip's arithmetic is the
// same whichever bundle it is in.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/function_ref.h"
#include "ops/linalg/strips.h"

namespace laneops {

// Strips [begin, end).
struct Bundle {
  int64_t begin;
  int64_t end;
  int worker;
};

class StripSweep {
 public:
  // `count` is the most strips that one sweep covers, and `work` the multiply-adds of all the sweeps.
  StripSweep(const Strips& strips, int64_t count, double work, int threads);

  int workers() const { return workers_; }
  int64_t bundle_size() const { return bundle_size_; }

  void ForEachBundle(int64_t begin, int64_t end, FunctionRef<void(const Bundle&)> body) const;

  // Applies each of the first `panels` strips to the later ones of the bundle, and factors those that are the bundle's
  // own. `ready` counts the panels that have been factored.
  static void Advance(const Bundle& bundle, int64_t panels, std::atomic<int64_t>& ready,
                      FunctionRef<void(int64_t panel)> factor, FunctionRef<void(int64_t panel, int64_t strip)> apply);

 private:
  int workers_;
  int64_t bundle_size_;
};

}  // namespace laneops
