#include "simd/target.h"

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "hwy/highway.h"
#include "hwy/targets.h"

namespace laneops {
namespace {

// Settles which target the kernel tables will dispatch to, and returns it.
int64_t ChooseTarget() {
#if HWY_TARGETS == HWY_STATIC_TARGET
  return HWY_STATIC_TARGET;
#else
  const auto best_of = [](int64_t targets) { return targets & -targets; };  // better targets have lower bits
  int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  const char* const cap = std::getenv("LANEOPS_TARGET");  // NOLINT(concurrency-mt-unsafe)
  for (int64_t rest = targets; cap != nullptr && rest != 0; rest -= best_of(rest)) {
    if (std::string_view(cap) == hwy::TargetName(best_of(rest))) targets = rest;
  }
  hwy::GetChosenTarget().Update(targets);
  return best_of(targets);
#endif
}

}  // namespace

const char* SimdTarget() {
  static constinit std::atomic<const char*> name = nullptr;
  return Once(name, [] { return hwy::TargetName(ChooseTarget()); });
}

}  // namespace laneops
