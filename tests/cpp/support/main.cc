// Runs a suite, unless LANEOPS_TARGET names a SIMD target that this CPU lacks.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "laneops/laneops.h"

namespace {

// Asks the CPU, not the library, so that a fault in the library's choice cannot pass for a skip.
bool CpuLacks([[maybe_unused]] std::string_view target) {
#ifdef __x86_64__
  if (target == "AVX2") return !__builtin_cpu_supports("avx2");
  if (target == "AVX3") return !__builtin_cpu_supports("avx512bw");
#endif
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const char* wanted = std::getenv("LANEOPS_TARGET");
  if (wanted != nullptr && std::string_view(wanted) != laneopsGetTarget()) {
    std::printf("Asked for %s, but the library runs on %s.\n", wanted, laneopsGetTarget());
    return CpuLacks(wanted) ? LANEOPS_SKIP_CODE : EXIT_FAILURE;
  }
  std::printf("SIMD target: %s\n", laneopsGetTarget());
  return RUN_ALL_TESTS();
}
