// Prints the GFLOP/s of the bare GEMM tile, on operands that stay in the first-level cache, as JSON.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>

#include "ops/linalg/kernels/linalg_kernels.h"

namespace laneops {
namespace {

constexpr size_t kStripBytes = 8192;
constexpr int kCallsPerSample = 200;
// Long enough for a WebAssembly engine to optimise the tile.
constexpr std::chrono::milliseconds kDuration{150};

double Gigaflops(const StripKernels& strips) {
  using Clock = std::chrono::steady_clock;
  // `b` is square, and may be the largest. Zeros multiply as quickly as any normal number.
  alignas(64) static std::byte a[kStripBytes], b[4 * kStripBytes], c[kStripBytes];
  const size_t rows = kStripBytes / strips.row_bytes / StripKernels::kRowMultiple * StripKernels::kRowMultiple;
  auto best = std::chrono::duration<double, std::nano>::max();
  for (const auto end = Clock::now() + kDuration; Clock::now() < end;) {
    const auto start = Clock::now();
    for (int i = 0; i < kCallsPerSample; ++i) strips.multiply_add(a, b, c, rows);
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  return 2.0 * static_cast<double>(rows) * strips.columns * strips.columns * kCallsPerSample / best.count();
}

}  // namespace
}  // namespace laneops

int main() {
  const laneops::LinalgKernels& kernels = laneops::LinalgKernels::Get();
  std::printf("{\"float32\": %f, \"float64\": %f}\n", laneops::Gigaflops(kernels[laneops::kFloat32].strips),
              laneops::Gigaflops(kernels[laneops::kFloat64].strips));
}
