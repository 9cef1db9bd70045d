#include "engine/map_loop.h"

namespace laneops {

MapLoop::MapLoop(Nest& nest, int out, const Steps& steps, const TileLimits& limits)
    : nest_(nest), tiling_(TileMap(nest, out, steps, limits)), pipeline_(nest, tiling_.route, steps) {}

const char* MapLoop::path() const {
  if (tiling_.route.is_staged) return "transposing tiles";
  return pipeline_.buffers_needed() == 0 ? "direct" : "buffered tiles";
}

WorkSplit MapLoop::Split(int threads) const {
  constexpr int64_t kStepCost = 8;
  const Steps& steps = pipeline_.steps();
  const auto moved = static_cast<int64_t>(SizeOf(steps.input()) + SizeOf(steps.output()));
  return {nest_.tile_count(), Checked(nest_.Elements()) * (moved + (kStepCost * steps.size())), threads};
}

void MapLoop::RunTiles(int64_t first, int64_t end, const std::byte* x, std::byte* out, std::byte* scratch) const {
  for (int64_t index = first; index < end; ++index) Run(nest_.TileAt(index), x, out, scratch);
}

}  // namespace laneops
