// The way of one tile: gather, steps, scatter. A dense operand is read or written where it lies.
#pragma once

#include <cstddef>
#include <optional>

#include "loops/box_copy.h"
#include "loops/nest.h"
#include "loops/steps.h"

namespace laneops {

// Two buffers that the stages write in turn. Each has room for a tile of the widest element on the way.
struct Buffers {
  std::byte* first;
  std::byte* second;
};

class Pipeline {
 public:
  // An end of the pipeline that is a dense buffer of the caller's, not an operand.
  static constexpr int kBuffer = -1;

  // The operands that are read and written, and how.
  struct Ends {
    int from;
    int to;
    AxisSet axes = kAllAxes;  // of the tile; the others stay at their first index
    // Sends even a plain copy through a buffer, so that both operands are accessed along their rows.
    bool is_staged = false;
    // Ends in a copy that writes past the caches.
    bool is_streamed = false;
  };

  // How many of the buffers a pipeline would use: 0, 1 or 2.
  static int BuffersNeeded(const Nest& nest, const Ends& ends, const Steps& steps);

  // `nest` has its tiles numbered, and outlives the pipeline.
  Pipeline(const Nest& nest, const Ends& ends, const Steps& steps);

  // `from` and `to` are the tile's first elements. With `to` a kBuffer, pass null: the result is left wherever it
  // ends up, possibly at `from`. Returns where it is.
  const std::byte* Run(const Tile& tile, const std::byte* from, std::byte* to, Buffers buffers) const;

  const Steps& steps() const { return steps_; }
  int buffers_needed() const { return buffers_needed_; }

 private:
  struct Stages {
    Stages(const Nest& nest, const Ends& ends, const Steps& steps);
    int buffers_needed;
    bool gathers;
    bool scatters;
  };

  MoveAxes AxesOf(const Tile& tile, int from, int to, size_t element_size) const;
  bool Streams(int to) const { return kCanStream && ends_.is_streamed && to != kBuffer; }
  int gather_target() const { return steps_.empty() && !scatter_ ? ends_.to : kBuffer; }

  const Nest& nest_;
  Ends ends_;
  Steps steps_;
  int buffers_needed_;
  size_t whole_count_;  // elements in a whole tile
  // For whole tiles. Those at the edges plan their own.
  std::optional<BoxCopy> gather_;
  std::optional<BoxCopy> scatter_;
};

}  // namespace laneops
