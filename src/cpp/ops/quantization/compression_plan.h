// Finds the scale of each block and quantizes it, while it is in the cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "loops/box_io.h"
#include "ops/quantization/blocks.h"
#include "ops/quantization/formula.h"
#include "ops/quantization/scale_rule.h"
#include "runtime/plan.h"

namespace laneops {

// A unit of work is a group of whole blocks. Most are one tile; one that is larger is read twice, tile by tile.
class CompressionPlan : public BoxPlan {
 public:
  struct Job {
    View x;                     // operand 0, of rank 1 or more
    std::optional<View> codes;  // none to calibrate only
    BlockScaling scaling;
    int scales_slot;  // the codes are the operand before, and the zero points the one after
    ScaleRule rule;
    Formula formula;
  };

  CompressionPlan(const Job& job, int threads) : CompressionPlan(job, GroupOf(job), threads) {}

  const char* path() const final { return "blocks, measured in the cache"; }

 protected:
  // Gives a tile's values, which `reader` reads.
  virtual const std::byte* Read(const BoxReader& reader, const Origins& origins, const Box& tile,
                                std::byte* scratch) const;

  const Box& largest_tile() const { return tile_; }

 private:
  CompressionPlan(const Job& job, const Dims& group, int threads);

  static Dims GroupOf(const Job& job);
  void RunBox(const Origins& origins, const Box& group, std::byte* scratch) const final;

  Dims block_;
  int scales_slot_;
  ScaleRule rule_;
  MapKernel kernel_;
  Box tile_;
  int64_t capacity_;  // the blocks of a group, and their slack
  int64_t measures_;
  int64_t parameters_;
  BoxReader measured_;
  std::optional<BoxReader> narrowed_;  // if the measured values are not float32
  BoxWriter scales_;
  std::optional<BoxWriter> zero_points_;
  std::optional<BoxWriter> codes_;
};

}  // namespace laneops
