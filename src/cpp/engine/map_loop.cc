#include "engine/map_loop.h"

#include "kernels/kernels.h"

namespace laneops {

MapLoop::MapLoop(Nest& nest, int out, const Steps& steps, const TileLimits& limits)
    : nest_(nest), tiling_(TileMap(nest, out, steps, limits)), pipeline_(nest, tiling_.route, steps) {}

const char* MapLoop::path() const {
  if (tiling_.route.is_staged) return "transposing tiles";
  if (tiling_.is_streamed) return "streamed tiles";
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
  const Buffers buffers = {scratch, pipeline_.buffers_needed() == 2 ? scratch + tiling_.buffer_size : nullptr};
  // In place, the output's lines are in the cache already.
  if (tiling_.is_streamed && from != to) return Stream(tile, from, to, buffers, scaling);
  pipeline_.Run(tile, from, to, buffers, scaling);
}

[[gnu::noinline]] void MapLoop::Stream(const Tile& tile, const std::byte* from, std::byte* to, Buffers buffers,
                                       const Scaling& scaling) const {
  const Steps& steps = pipeline_.steps();
  const size_t in_size = SizeOf(steps.input());
  const size_t count = tile.Count();
  const bool is_dense = nest_.IsDense(0, in_size);
  // On the stack, so that a large tensor needs no more workspace than a small one.
  alignas(kWorkspaceAlignment) std::byte buffer[kBufferedTileBytes];
  const std::byte* const result =
      is_dense && steps.empty() ? from : pipeline_.Run(tile, from, buffer, buffers, scaling);
  const uintptr_t next = reinterpret_cast<uintptr_t>(from) + (count * in_size);
  Kernels().move.stream({result, count * SizeOf(steps.output())}, to, next, is_dense ? count * in_size : 0);
}

void MapLoop::EndRun() const {
  if (tiling_.is_streamed) Kernels().move.end_stream();
}

void MapLoop::RunTiles(int64_t first, int64_t end, const std::byte* x, std::byte* out, std::byte* scratch) const {
  for (int64_t index = first; index < end; ++index) Run(nest_.TileAt(index), x, out, scratch);
  EndRun();
}

}  // namespace laneops
