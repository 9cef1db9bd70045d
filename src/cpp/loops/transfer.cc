#include "loops/transfer.h"

#include "loops/map/map_loop.h"

namespace laneops {

static_assert(kTransferScratch >= 2 * kTransposingTileBytes);

void Transfer(const View& from, const std::byte* from_origin, const View& to, std::byte* to_origin,
              std::byte* scratch) {
  if (to.count() == 0) return;
  Nest nest({&from, &to}, 1);
  const MapLoop loop(nest, 1, Steps(from.dtype).CastTo(to.dtype), {.may_stage = scratch != nullptr});
  loop.RunTiles(0, nest.tile_count(), from_origin, to_origin, scratch);
}

}  // namespace laneops
