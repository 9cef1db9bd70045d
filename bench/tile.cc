// Prints the GFLOP/s of the bare GEMM tile, on operands that stay in the first-level cache, as JSON.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>

#include "loops/gemm/gemm_kernels.h"

namespace laneops {
namespace {

constexpr size_t kPanelBytes = 32768;
constexpr size_t kRowBytes = 1024;
constexpr int kCallsPerSample = 200;
// Long enough for a WebAssembly engine to optimise the tile.
constexpr std::chrono::milliseconds kDuration{150};

double Gigaflops(DType dtype) {
  using Clock = std::chrono::steady_clock;
  const GemmKernels::ForDType& kernels = GemmKernels::Get()[dtype];
  const size_t size = SizeOf(dtype);
  // Zeros multiply as quickly as any normal number.
  alignas(64) static std::byte a[8 * kRowBytes], b[kPanelBytes], c[8 * kRowBytes];
  const GemmBlock block = {.rows = kernels.tile_rows,
                           .columns = kernels.panel_bytes / size,
                           .depth = std::min(kRowBytes / size, kPanelBytes / kernels.panel_bytes),
                           .a = {a, kRowBytes},
                           .b = {b, 0},
                           .c = c,
                           .c_row_stride = kRowBytes,
                           .c_column_stride = static_cast<ptrdiff_t>(size),
                           .c_parts = 1,
                           .update = GemmUpdate::kAssign};
  auto best = std::chrono::duration<double, std::nano>::max();
  for (const auto end = Clock::now() + kDuration; Clock::now() < end;) {
    const auto start = Clock::now();
    for (int i = 0; i < kCallsPerSample; ++i) kernels.tiles(block);
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  return 2.0 * static_cast<double>(block.rows * block.columns * block.depth) * kCallsPerSample / best.count();
}

}  // namespace
}  // namespace laneops

int main() {
  std::printf("{\"float32\": %f, \"float64\": %f}\n", laneops::Gigaflops(laneops::kFloat32),
              laneops::Gigaflops(laneops::kFloat64));
}
