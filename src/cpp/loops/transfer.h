#pragma once

#include <cstddef>
#include <cstdint>

#include "core/view.h"

namespace laneops {

// Copies `from` to `to`, which have one shape and any strides and dtypes, on the calling thread and without
// allocating. It costs about 100 ns to set up. `scratch` is aligned to 64, has kTransferScratch bytes, and may be null
// when the dtypes are the same; if it is not null, it may be written even then. The two must not overlap.
inline constexpr int64_t kTransferScratch = int64_t{64} * 1024;
void Transfer(const View& from, const std::byte* from_origin, const View& to, std::byte* to_origin, std::byte* scratch);

}  // namespace laneops
