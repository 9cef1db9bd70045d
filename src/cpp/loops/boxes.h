// Rectangular parts of a tensor, for work that must know where its elements are: blocks of scales, and packed rows.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/view.h"
#include "runtime/plan.h"
#include "runtime/work.h"

namespace laneops {

// Has rank 1 or more, and is not empty.
struct Box {
  static Box Whole(const Dims& shape);
  int64_t count() const;

  Dims start;
  Dims extent;
};

// A box of float32 stays in the L1 cache, and is long enough to hide the cost of finding it.
inline constexpr int64_t kBoxElements = 8192;

// A tensor of rank 0 as a row of one. Any other is itself.
View WithRow(View view);

// The extents of a box within `limit` that is a multiple of `unit`, or else as long as `limit`, along each axis. It has
// about kBoxElements, unless `unit` has more, and suits the strides of `memory`.
Dims FitBox(Dims unit, const Dims& limit, const View& memory);
// The same for a unit of one element, with rows that are whole bytes of any packed dtype and multiples of `row_unit`.
Dims FitTile(const Dims& limit, const View& memory, int64_t row_unit = 1);

// Boxes of one extent that cover a larger one, in row-major order. The last along each axis may be shorter.
class BoxGrid {
 public:
  BoxGrid(const Box& whole, const Dims& extent);

  int64_t size() const { return size_; }
  Box operator[](int64_t index) const;

 private:
  Box whole_;
  Dims extent_;
  int64_t size_ = 1;
};

// Shares the boxes of a grid between threads.
class BoxPlan : public Plan {
 public:
  void Run(const Origins& origins, std::byte* workspace) const final;
  int64_t workspace_size() const final { return split_.workers() * scratch_.size(); }

 protected:
  BoxPlan(const Dims& shape, const Dims& extent, int threads);

  virtual void RunBox(const Origins& origins, const Box& box, std::byte* scratch) const = 0;

  // Of one worker.
  WorkspaceLayout& scratch() { return scratch_; }

 private:
  WorkspaceLayout scratch_;
  BoxGrid grid_;
  WorkSplit split_;
};

}  // namespace laneops
