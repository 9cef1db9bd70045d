#include "ops/linalg/strip_sweep.h"

#include <algorithm>
#include <thread>

#include "loops/batch.h"
#include "ops/linalg/tuning.h"
#include "runtime/threads.h"

namespace laneops {

StripSweep::StripSweep(const Strips& strips, int64_t count, double work, int threads)
    : workers_(work < Batch::kSharedWork ? 1 : static_cast<int>(std::clamp<int64_t>(count, 1, threads))),
      bundle_size_(std::min(tuning::kBundleBytes / strips.bytes(), tuning::kBundleStrips)) {
  // The threads finish together only if each has many bundles.
  if (workers_ > 1) bundle_size_ = std::min(bundle_size_, count / (int64_t{16} * workers_));
  bundle_size_ = std::max<int64_t>(bundle_size_, 1);
}

void StripSweep::ForEachBundle(int64_t begin, int64_t end, FunctionRef<void(const Bundle&)> body) const {
  ParallelFor(workers_, CeilDiv(end - begin, bundle_size_), [&](int64_t task, int worker) {
    const int64_t first = begin + task * bundle_size_;
    body({first, std::min(first + bundle_size_, end), worker});
  });
}

void StripSweep::Advance(const Bundle& bundle, int64_t panels, std::atomic<int64_t>& ready,
                         FunctionRef<void(int64_t)> factor, FunctionRef<void(int64_t, int64_t)> apply) {
  for (int64_t panel = 0; panel < std::min(bundle.end, panels); ++panel) {
    if (panel >= bundle.begin) {
      factor(panel);
      ready.store(panel + 1, std::memory_order_release);
    }
    // The panel belongs to an earlier task, which is running and waits for nothing but earlier ones.
    while (ready.load(std::memory_order_acquire) <= panel) std::this_thread::yield();
    for (int64_t strip = std::max(panel + 1, bundle.begin); strip < bundle.end; ++strip) apply(panel, strip);
  }
}

}  // namespace laneops
