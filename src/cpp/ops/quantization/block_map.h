// Quantizes or dequantizes with given scales, one for each block.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/box_io.h"
#include "ops/quantization/blocks.h"
#include "ops/quantization/formula.h"
#include "runtime/plan.h"

namespace laneops {

// Applies a formula's kernel to any box of `x` of up to `max_count` elements.
class BlockMap {
 public:
  struct Sources {
    const std::byte* x;
    const std::byte* scales;
    const std::byte* zero_points;  // null if there are none
  };

  BlockMap(const View& x, const BlockScaling& scaling, const Formula& formula, int64_t max_count,
           WorkspaceLayout& scratch);

  // Writes the results densely to `out`.
  void Run(const Sources& origins, const Box& box, std::byte* out, std::byte* scratch) const;

 private:
  Dims block_;
  MapKernel kernel_;
  float default_zero_point_;
  BoxReader x_;
  BoxReader scales_;
  BoxReader zero_points_;
};

// The operands are `x`, the scales, the zero points and `out`.
PlanPtr PlanBlockMap(const View& x, const BlockScaling& scaling, const Formula& formula, const View& out, int threads);

}  // namespace laneops
