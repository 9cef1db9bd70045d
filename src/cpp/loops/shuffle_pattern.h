// Finds the byte shuffles for a copy whose axes are too short for vectors: interleaving RGB, [N, 1] to [N, 3], a
// reversal, a batch of small transposes.
#pragma once

#include <cstddef>
#include <span>

#include "simd/move_kernels.h"

namespace laneops {

// `axes` go through the destination, innermost first, and the pattern repeats along the last of them. Returns how
// many of its steps make a period, or 0 if shuffles would not beat moving the items one by one. No load reaches
// outside the range of source bytes that its period uses.
size_t FindShufflePattern(size_t item_size, std::span<const MoveAxis> axes, ShufflePattern& pattern);

}  // namespace laneops
