// The tiled loop under mean and calibrate.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "loops/nest.h"
#include "loops/pipeline.h"
#include "loops/reduce/reduce_kernels.h"
#include "loops/reduce/reduce_tiling.h"
#include "runtime/plan.h"
#include "runtime/work.h"

namespace laneops {

// The results come in groups, each of which is the fold of a row of tiles. The order of the arithmetic depends on the
// layout alone: where there are too few groups to share between threads, their rows are cut into slices whatever the
// number of threads.
class Reduction : public Plan {
 public:
  void Run(const Origins& origins, std::byte* workspace) const final;
  int64_t workspace_size() const final { return layout_.size(); }
  const char* path() const final;

 protected:
  // Two arrays of the computed dtype, with an element for each result of a group. Zero bits are the fold of nothing.
  using State = std::array<std::byte*, 2>;

  // Where one worker works on a group.
  struct Site {
    const Origins& origins;
    int64_t group;
    Tile tile;     // its first
    size_t count;  // of its results
    Buffers buffers;
    State partial;  // free for Finish to use
  };

  // Operand 0 of `nest` is the input, and the others do not move along the reduced axes. `steps` bring the input to
  // float32 or float64. `widest_output` is the largest element, in bytes, that passes through Site::buffers on its way
  // out.
  Reduction(const Nest& nest, const Steps& steps, size_t widest_output, int threads);

  // `pass` is 0, or what was given to FoldAgain.
  virtual void Fold(const std::byte* in, const FoldBlock& block, State state, int pass) const = 0;
  virtual void Merge(State partial, size_t count, State total) const = 0;
  // Writes the outputs of a group.
  virtual void Finish(const Site& site, State total) const = 0;

  void FoldAgain(const Site& site, State total, int pass) const { FoldTiles(site, 0, tiles_per_group_, total, pass); }

  // For writing the results of a group, from a buffer to an operand.
  Pipeline OutputPipeline(int operand, const Steps& steps) const {
    return {nest_, {.from = Pipeline::kBuffer, .to = operand, .axes = ~tiling_.depth}, steps};
  }
  static void Write(const Pipeline& pipeline, int operand, const Site& site, const std::byte* results) {
    pipeline.Run(site.tile, results, site.origins[operand] + site.tile.offsets[operand], site.buffers);
  }

  const ReduceKernelsOfType& kernels() const { return kernels_; }
  size_t element_size() const { return element_size_; }
  // How many elements each result is folded from, apart from repeats along broadcast axes.
  int64_t length() const { return length_; }

 private:
  static int64_t DropIdleAxes(Nest& nest);
  State StateAt(std::byte* first) const { return {first, first + plane_size_}; }
  Site SiteOf(const Origins& origins, int64_t group, std::byte* scratch) const;
  FoldBlock BlockOf(const Tile& tile) const;
  void FoldTiles(const Site& site, int64_t first, int64_t end, State total, int pass) const;
  void RunSlices(const Origins& origins, std::byte* workspace) const;

  const ReduceKernelsOfType& kernels_;
  size_t element_size_;
  Nest nest_;
  int64_t length_;
  ReduceTiling tiling_;
  std::optional<Pipeline> staging_;
  ptrdiff_t depth_stride_ = 1;  // of direct tiles, in elements
  ptrdiff_t outer_stride_ = 0;
  int64_t tiles_per_group_;
  int64_t groups_;
  int64_t slices_ = 1;  // of each group
  WorkSplit split_;

  // A worker's scratch is its partial state, its total state and two buffers. The slices' totals follow the last.
  int64_t plane_size_;
  int64_t buffer_size_;
  int64_t scratch_size_;
  int64_t slice_totals_;
  WorkspaceLayout layout_;
};

}  // namespace laneops
