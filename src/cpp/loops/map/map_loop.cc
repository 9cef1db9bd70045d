#include "loops/map/map_loop.h"

#include <algorithm>

#include "simd/move_kernels.h"

namespace laneops {

MapLoop::MapLoop(Nest& nest, int out, const Steps& steps, const TileLimits& limits)
    : nest_(nest), tiling_(TileMap(nest, out, steps, limits)), pipeline_(nest, tiling_.route, steps) {}

const char* MapLoop::path() const {
  if (tiling_.transposes) return "transposing tiles";
  if (tiling_.route.is_streamed) return "streamed tiles";
  return pipeline_.buffers_needed() == 0 ? "direct" : "buffered tiles";
}

WorkSplit MapLoop::Split(int threads) const {
  constexpr int64_t kStepCost = 8;
  const Steps& steps = pipeline_.steps();
  const auto moved = static_cast<int64_t>(SizeOf(steps.input()) + SizeOf(steps.output()));
  return {nest_.tile_count(), Checked(nest_.Elements()) * (moved + (kStepCost * steps.size())), threads};
}

void MapLoop::Run(const Tile& tile, const std::byte* x, std::byte* out, std::byte* scratch,
                  const Scaling& scaling) const {
  const std::byte* const from = x + tile.offsets[0];
  std::byte* const to = out + tile.offsets[tiling_.route.to];
  if (tiling_.route.is_streamed) return RunOnStack(tile, from, to, scaling);
  const Buffers buffers = {scratch, pipeline_.buffers_needed() == 2 ? scratch + tiling_.buffer_size : nullptr};
  pipeline_.Run(tile, from, to, buffers, scaling);
}

// Only huge tensors are streamed, and they should need no more workspace than small ones.
[[gnu::noinline]] void MapLoop::RunOnStack(const Tile& tile, const std::byte* from, std::byte* to,
                                           const Scaling& scaling) const {
  alignas(kWorkspaceAlignment) std::byte buffers[2][std::max(kBufferedTileBytes, kTransposingTileBytes)];
  pipeline_.Run(tile, from, to, {buffers[0], buffers[1]}, scaling);
}

void MapLoop::EndRun() const {
  if (tiling_.route.is_streamed) MoveKernels::Get().end_stream();
}

void MapLoop::RunTiles(int64_t first, int64_t end, const std::byte* x, std::byte* out, std::byte* scratch) const {
  for (int64_t index = first; index < end; ++index) Run(nest_.TileAt(index), x, out, scratch);
  EndRun();
}

}  // namespace laneops
