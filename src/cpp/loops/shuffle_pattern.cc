#include "loops/shuffle_pattern.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace laneops {
namespace {

constexpr auto kVector = static_cast<ptrdiff_t>(kMoveVectorBytes);
constexpr ptrdiff_t kCovered = std::numeric_limits<ptrdiff_t>::max();

// Covers the source offsets of one destination vector with as few loads as possible, none of them starting after
// `last_load`, and returns their number. Writes the first `terms` of them, padded with loads that add nothing.
size_t CoverVector(const ptrdiff_t* sources, ptrdiff_t last_load, size_t terms, ptrdiff_t* offsets,
                   uint8_t (*indices)[kMoveVectorBytes]) {
  ptrdiff_t left[kMoveVectorBytes];
  std::copy_n(sources, kVector, left);
  size_t needed = 0;
  for (size_t term = 0;; ++term) {
    const ptrdiff_t lowest = *std::min_element(left, left + kVector);
    if (lowest != kCovered) ++needed;
    if (lowest == kCovered && term >= terms) return needed;
    const ptrdiff_t load = std::min(lowest, last_load);
    if (term < terms) offsets[term] = load;
    for (ptrdiff_t i = 0; i < kVector; ++i) {
      const bool is_reached = left[i] < load + kVector;
      if (term < terms) indices[term][i] = is_reached ? static_cast<uint8_t>(left[i] - load) : ShufflePattern::kNoByte;
      if (is_reached) left[i] = kCovered;
    }
  }
}

}  // namespace

size_t FindShufflePattern(size_t item_size, std::span<const MoveAxis> axes, ShufflePattern& pattern) {
  constexpr size_t kLongestPeriod = 32 * kMoveVectorBytes;
  const MoveAxis& along = axes.back();
  const auto step_size = static_cast<size_t>(along.to);

  // A period is whole vectors of the destination, and must have a vector of source to load.
  auto step_reach = static_cast<ptrdiff_t>(item_size);
  for (const MoveAxis& axis : axes.first(axes.size() - 1)) {
    step_reach += std::abs(axis.from) * static_cast<ptrdiff_t>(axis.count - 1);
  }
  size_t steps = 1;
  if (step_size > kLongestPeriod) return 0;
  while (steps * step_size % kMoveVectorBytes != 0 ||
         step_reach + (std::abs(along.from) * static_cast<ptrdiff_t>(steps - 1)) < kVector) {
    steps *= 2;
    if (steps > along.count || steps * step_size > kLongestPeriod) return 0;
  }

  // Where each byte of a period comes from. A gap needs no covering.
  ptrdiff_t sources[kLongestPeriod];
  const size_t size = steps * step_size;
  for (size_t i = 0; i < size; ++i) sources[i] = i < item_size ? static_cast<ptrdiff_t>(i) : kCovered;
  size_t items = 1;
  ptrdiff_t last_byte = sources[item_size - 1];
  for (const MoveAxis& axis : axes) {
    const size_t count = &axis == &along ? steps : axis.count;
    const auto stride = static_cast<size_t>(axis.to);
    for (size_t i = stride; i < std::min(stride * count, size); ++i) {
      if (sources[i - stride] != kCovered) sources[i] = sources[i - stride] + axis.from;
    }
    items *= count;
    last_byte += std::max<ptrdiff_t>(axis.from, 0) * static_cast<ptrdiff_t>(count - 1);
  }
  const ptrdiff_t last_load = last_byte + 1 - kVector;

  pattern.has_gaps = items * item_size < size;
  pattern.vectors = size / kMoveVectorBytes;
  pattern.terms = 0;
  for (size_t i = 0; i < size; i += kMoveVectorBytes) {
    pattern.terms = std::max(pattern.terms, CoverVector(sources + i, last_load, 0, nullptr, nullptr));
    if (pattern.terms * item_size >= kMoveVectorBytes) return 0;
  }
  const size_t moves = std::has_single_bit(item_size) ? items : 2 * items;
  if (pattern.has_gaps && moves < 2 * pattern.vectors * (pattern.terms + 1)) return 0;
  if (pattern.vectors * pattern.terms > ShufflePattern::kCapacity) return 0;
  for (size_t i = 0, first = 0; i < size; i += kMoveVectorBytes, first += pattern.terms) {
    CoverVector(sources + i, last_load, pattern.terms, pattern.offsets + first, pattern.indices + first);
  }
  return steps;
}

}  // namespace laneops
