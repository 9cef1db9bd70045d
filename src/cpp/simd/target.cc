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
#if !HWY_ARCH_X86_64
  return HWY_STATIC_TARGET;
#else
  const auto best_of = [](int64_t targets) { return targets & -targets; };  // better targets have lower bits
  int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  const char* const cap = std::getenv("LANEOPS_TARGET");  // NOLINT(concurrency-mt-unsafe)
  for (int64_t rest = targets; cap != nullptr && rest != 0; rest -= best_of(rest)) {
    if (std::string_view(cap) == hwy::TargetName(best_of(rest))) targets = rest;
  }
  // Only the products of codes are compiled for AVX3_DL, which adds dot products of bytes.
  const bool is_uncapped_avx3 = cap == nullptr && best_of(targets) == HWY_AVX3;
  hwy::GetChosenTarget().Update(targets | (is_uncapped_avx3 ? hwy::SupportedTargets() & HWY_AVX3_DL : 0));
  return best_of(targets);
#endif
}

}  // namespace

const char* SimdTarget() {
  static constinit std::atomic<const char*> name = nullptr;
  return Once(name, [] { return hwy::TargetName(ChooseTarget()); });
}

}  // namespace laneops
