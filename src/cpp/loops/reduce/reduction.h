// The tiled loop under every operator that folds its input along some axes, once or several times over.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/function_ref.h"
#include "loops/nest.h"
#include "loops/pipeline.h"
#include "loops/reduce/fold.h"
#include "loops/reduce/reduce_tiling.h"
#include "runtime/plan.h"
#include "runtime/work.h"

namespace laneops {

// The results come in groups, each of which is folded from a row of tiles. A plan says what becomes of one group.
// Threads share the groups or, where those are few, each pass over a group. A long row of tiles is folded in slices
// either way, so the order of the arithmetic depends on the layout alone.
class Reduction : public Plan {
 public:
  void Run(const Origins& origins, std::byte* workspace) const final;
  int64_t workspace_size() const final { return layout_.size(); }
  const char* path() const final;

  // One tile of the input, in the dtype that is computed in.
  struct Block {
    // Room for the elements of a tile, and padded like a plane. The same in every pass if the group has one block.
    std::byte* spare(int index) const { return buffers.second + ((index + 1) * (buffers.second - buffers.first)); }

    Tile tile;
    FoldBlock shape;
    const std::byte* data;
    std::byte* kept;  // `data`, if it lasts from pass to pass in memory of the plan's own; else null
    Buffers buffers;  // for pipelines, which may overwrite `data`
  };

  class Group {
   public:
    using BlockFold = FunctionRef<void(const Block& block, const FoldState& state)>;

    Group(const Reduction& plan, const Origins& origins, std::byte* workspace, int worker, int64_t index);

    size_t count() const { return count_; }  // of its results
    bool has_one_block() const { return plan_.tiles_per_group_ == 1; }
    std::byte* plane(int index) const { return plan_.PlaneAt(scratch_, kOwnPlanes + index); }
    FoldState state(int first_plane) const { return {plane(first_plane), plane(first_plane + 1)}; }
    std::byte* AddressOf(int operand, const Tile& tile) const { return origins_[operand] + tile.offsets[operand]; }

    // Leaves the state of all the group's elements in `total`. `fold_block` gives the state of one block, and like
    // `visit` may be called on several threads at once.
    void Fold(const laneops::Fold& fold, const FoldState& total, BlockFold fold_block) const;
    void ForEachBlock(FunctionRef<void(const Block& block)> visit) const;
    // Writes a plane through a ResultPipeline. No pass may follow.
    void Write(const Pipeline& pipeline, int operand, const std::byte* results) const;

   private:
    int64_t SliceStart(int64_t slice) const { return first_tile_ + (slice * plan_.tiles_per_group_ / plan_.slices_); }
    Block Load(int64_t tile_index, std::byte* scratch, bool with_data = true) const;
    void Reset(const laneops::Fold& fold, const FoldState& state) const;
    void FoldSlice(const laneops::Fold& fold, int64_t slice, const FoldState& total, BlockFold fold_block,
                   std::byte* scratch) const;

    const Reduction& plan_;
    const Origins& origins_;
    std::byte* workspace_;
    std::byte* scratch_;
    std::byte* kept_;
    mutable bool is_kept_ = false;  // whether a pass has filled it
    int64_t first_tile_;
    Block first_;  // has data if it is the only one
    size_t count_;
  };

 protected:
  struct Needs {
    Repeat repeat;
    Passes passes = Passes::kOne;
    int results_operand = 1;  // one that moves along every axis but the reduced ones
    int planes;               // for Group::plane
    int spare_buffers = 0;    // for Block::spare
    size_t widest_output;     // the largest element, in bytes, on the way through any other pipeline than the input's
  };

  // Operand 0 of `nest` is the input, which `reading` brings to the dtype that is computed in.
  Reduction(const Nest& nest, const Steps& reading, const Needs& needs, int threads);

  // Folds a group and writes its outputs.
  virtual void Reduce(const Group& group) const = 0;

  // From a plane to an operand that does not move along the reduced axes.
  Pipeline ResultPipeline(int operand, const Steps& steps) const;

  const Nest& nest() const { return nest_; }
  const ReduceTiling& tiling() const { return tiling_; }
  // How many elements are read for each result, and how many times each of them counts.
  int64_t length() const { return length_; }
  int64_t repeats() const { return repeats_; }

 private:
  // A worker's scratch is these planes (the states of a block and of a slice), the plan's, and then the buffers.
  static constexpr int kOwnPlanes = 4;

  ReduceTiling DropIdleAxesAndTile(const Steps& reading, const Needs& needs);
  std::byte* PlaneAt(std::byte* first, int64_t index) const { return first + (index * plane_size_); }
  FoldState StateAt(std::byte* first, int64_t index) const {
    return {PlaneAt(first, 2 * index), PlaneAt(first, (2 * index) + 1)};
  }

  Nest nest_;
  int64_t length_ = 1;
  int64_t repeats_ = 1;
  ReduceTiling tiling_;
  std::optional<Pipeline> staging_;
  ptrdiff_t depth_stride_ = 1;  // of direct tiles, in elements
  ptrdiff_t outer_stride_ = 0;
  int64_t tiles_per_group_;
  int64_t slices_;  // of each group
  // At most one of the two has more than one worker.
  WorkSplit groups_split_;
  WorkSplit slices_split_;

  int64_t plane_size_;
  int64_t buffers_offset_;
  int64_t buffer_size_;
  int64_t scratch_size_;
  int64_t slice_totals_;
  // A group of several tiles that are converted or gathered is kept so, if it is small enough.
  int64_t kept_tile_size_ = 0;
  int64_t kept_tiles_ = 0;
  WorkspaceLayout layout_;
};

}  // namespace laneops
