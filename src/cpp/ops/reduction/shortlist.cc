#include "ops/reduction/shortlist.h"

#include <algorithm>
#include <array>
#include <utility>

namespace laneops {

void Shortlist::CutBack() {
  constexpr int kDigitBits = 8;
  constexpr size_t kDigits = size_t{1} << kDigitBits;
  const size_t size = size_;
  int64_t best = std::numeric_limits<int64_t>::min();
  int64_t worst = std::numeric_limits<int64_t>::max();
  for (size_t i = 0; i < size; ++i) {
    best = items_[i].rank > best ? items_[i].rank : best;
    worst = items_[i].rank < worst ? items_[i].rank : worst;
  }
  // Distances from the best have fewer digits than ranks.
  const auto top = static_cast<uint64_t>(best);
  for (int shift = 0; shift < 64 && (top - static_cast<uint64_t>(worst)) >> shift != 0; shift += kDigitBits) {
    const Candidate* const from = items_;
    Candidate* const to = other_;
    size_t places[kDigits] = {};
    for (size_t i = 0; i < size; ++i) ++places[((top - static_cast<uint64_t>(from[i].rank)) >> shift) % kDigits];
    size_t before = 0;
    for (size_t& place : places) before += std::exchange(place, before);
    for (size_t i = 0; i < size; ++i) {
      to[places[((top - static_cast<uint64_t>(from[i].rank)) >> shift) % kDigits]++] = from[i];
    }
    std::swap(items_, other_);
  }
  size_ = std::min(size, k_);
  if (size_ == k_) RaisePastLast();
}

}  // namespace laneops
