#include "loops/transfer.h"

#include "loops/map/map_loop.h"

namespace laneops {

static_assert(kTransferScratch >= 2 * kTransposingTileBytes);

void Transfer(const View& from, const std::byte* from_origin, const View& to, std::byte* to_origin,
              std::byte* scratch) {
  if (to.count() == 0) return;
  const MapOperand input = {0, from, Steps(from.dtype)};
  const MapLoop loop({&input, 1}, {}, MapOperand::WrittenFrom(1, to, from.dtype), nullptr,
                     {.may_stage = scratch != nullptr});
  std::byte* const origins[] = {const_cast<std::byte*>(from_origin), to_origin};
  loop.RunTiles(0, loop.tile_count(), origins, scratch);
}

}  // namespace laneops
