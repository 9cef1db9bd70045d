// The loop under softmax and the norms, whose every element depends on a fold of its whole row.
#pragma once

#include <array>
#include <cstddef>

#include "core/view.h"
#include "loops/reduce/reduction.h"

namespace laneops {

// A reduction with an output of the input's shape. A row is the elements of one result, along any axes. While a row
// fits a tile, it is read from memory and converted only once.
class RowFunction : public Reduction {
 public:
  // Each has the shape of the input, which is the first, or is null. The last stays null.
  using Views = std::array<const View*, kMaxOperands>;

  // `compute` is float32 or float64, and `out` the output's operand.
  struct Rows {
    Views views;
    AxisSet axes;  // of the views, along which a row runs
    DType compute;
    int out;
  };

  bool works_in_place() const final { return true; }

 protected:
  // `widest_other` is as Needs::widest_output, for the plan's own pipelines.
  RowFunction(const Rows& rows, int planes, int spare_buffers, size_t widest_other, int threads);

  bool writes_directly() const { return writes_directly_; }
  // Where to leave the block's part of the output, dense: in the output itself, or else in spare(0).
  std::byte* TargetOf(const Group& group, const Block& block) const;
  // Takes it from there to the output.
  void Emit(const Group& group, const Block& block) const;

 private:
  int out_;
  bool writes_directly_;
  Pipeline output_;
};

}  // namespace laneops
