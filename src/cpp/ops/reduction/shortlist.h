// The best k of the candidates that have been offered so far.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "core/arithmetic.h"

namespace laneops {

struct Candidate {
  int64_t rank;  // as in ExtremeKernels
  int64_t index;
};

// A short list is kept in order. A long one fills to twice its length, and is then sorted by radix and cut back, which
// is linear on any input. Both are stable, so equal candidates stay in the order in which they were offered.
class Shortlist {
 public:
  // The candidates that `memory` must have room for.
  static Checked RoomFor(int64_t k) { return k <= int64_t{kMostKeptInOrder} ? k + 1 : Checked(k) * 4; }

  Shortlist(Candidate* memory, size_t k) : items_(memory), other_(memory + (k > kMostKeptInOrder ? 2 * k : 0)), k_(k) {}

  size_t k() const { return k_; }
  // No lower rank can still be among the best.
  int64_t least() const { return least_; }
  void RaiseLeast(int64_t rank) { least_ = rank > least_ ? rank : least_; }

  [[gnu::always_inline]] void Offer(Candidate candidate) {
    if (candidate.rank < least_) return;
    if (k_ > kMostKeptInOrder) {
      items_[size_++] = candidate;
      if (size_ == 2 * k_) CutBack();
      return;
    }
    Candidate* place = items_ + size_;
    for (; place != items_ && place[-1].rank < candidate.rank; --place) *place = place[-1];
    *place = candidate;
    size_ += size_ < k_ ? 1 : 0;
    if (size_ == k_) RaisePastLast();
  }

  // Best first.
  std::span<const Candidate> Sorted() {
    if (k_ > kMostKeptInOrder) CutBack();
    return {items_, size_};
  }

 private:
  static constexpr size_t kMostKeptInOrder = 64;

  void RaisePastLast() {
    const int64_t last = items_[k_ - 1].rank;
    RaiseLeast(last + (last < std::numeric_limits<int64_t>::max() ? 1 : 0));
  }
  void CutBack();

  Candidate* items_;
  Candidate* other_;  // the sort moves the items back and forth
  size_t k_;
  size_t size_ = 0;
  int64_t least_ = std::numeric_limits<int64_t>::min();
};

}  // namespace laneops
