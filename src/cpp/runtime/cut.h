// How a call may be cut into pieces. JavaScript streams large calls by it, and compiled functions fuse by it.
#pragma once

#include <cstdint>

#include "core/inline_vector.h"
#include "core/view.h"

namespace laneops {

// The part of the work that is a plain loop. Any box of it can be planned as a call of its own, on the operands'
// slices, and gives the bits that the whole would. An operand of length 1 along an axis is shared by the pieces. The
// last axis of a packed operand is never cut.
class Cut {
 public:
  static constexpr int kMostAligned = 16;

  // The call cannot be cut.
  Cut() = default;

  // Every axis of `shape`, with which the operands are aligned at the right. No layout changes the bits.
  static Cut Elementwise(const Dims& shape);
  // The first `axes` axes of `shape`, with which the operands are aligned at the left.
  static Cut Leading(const Dims& shape, int axes);

  // Axis 0 of one operand runs along axis `first_axis` of the loop, which may be negative.
  Cut& Align(int slot, int first_axis);
  // Every piece needs all of one operand.
  Cut& Share(int slot) { return Align(slot, kMaxRank); }
  // Pieces have at least this many iterations.
  Cut& AtLeast(int64_t least_iterations);
  // The bits hold only for pieces of at least this many iterations, and only if all operands are contiguous.
  Cut& ContiguousPieces(int64_t least_iterations);

  const Dims& shape() const { return shape_; }
  // The axis of the loop that axis 0 of an operand of `rank` runs along.
  int FirstAxis(int slot, int rank) const;
  bool is_elementwise() const { return is_elementwise_; }
  bool needs_contiguous() const { return needs_contiguous_; }
  int64_t least_iterations() const { return least_iterations_; }

 private:
  struct Alignment {
    int slot;
    int first_axis;
  };

  Dims shape_;
  InlineVector<Alignment, kMostAligned> alignments_;
  int64_t least_iterations_ = 1;
  bool is_elementwise_ = false;
  bool needs_contiguous_ = false;
};

}  // namespace laneops
