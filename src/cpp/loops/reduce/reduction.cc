#include "loops/reduce/reduction.h"

#include <algorithm>

namespace laneops {
namespace {

constexpr int64_t kMaxSlices = 32;
constexpr int64_t kLeastSliceElements = int64_t{32} * 1024;
// With fewer groups than this for each thread, some would stand idle for long.
constexpr int64_t kAmpleGroups = 8;
// Enough for the logits of a large vocabulary.
constexpr int64_t kMostKeptBytes = int64_t{1} << 20;

}  // namespace

Reduction::Reduction(const Nest& nest, const Steps& reading, const Needs& needs, int threads)
    : nest_(nest),
      tiling_(DropIdleAxesAndTile(reading, needs)),
      tiles_per_group_(length_ == 0 ? 0 : nest_.TileCount(tiling_.depth)),
      slices_(std::clamp<int64_t>(std::min(tiles_per_group_, tiling_.slab_group_elements / kLeastSliceElements), 1,
                                  kMaxSlices)) {
  const auto size = static_cast<int64_t>(SizeOf(reading.output()));
  if (!tiling_.is_direct) staging_.emplace(nest_, Pipeline::Ends{.from = 0, .to = Pipeline::kBuffer}, reading);
  for (int i = 0; i < nest_.axes.size(); ++i) {
    const Axis& axis = nest_.axes[i];
    if (axis.tile == 1 || Contains(tiling_.inner, i)) continue;
    (Contains(tiling_.depth, i) ? depth_stride_ : outer_stride_) = static_cast<ptrdiff_t>(axis.strides[0] / size);
  }

  // Beyond one tile, the workspace does not depend on the size of the tensor.
  const bool is_one_tile = nest_.tile_count() == 1;
  const int64_t results = is_one_tile ? nest_.Elements(~tiling_.depth) : kMaxTileResults;
  const int64_t elements = is_one_tile ? nest_.Elements() : MostBufferedElements(needs.passes);
  const bool has_passes = needs.passes == Passes::kSeveral;
  const auto padded = [](int64_t bytes) { return RoundUp<int64_t>(bytes + kPlanePadding, kWorkspaceAlignment); };
  plane_size_ = padded(results * int64_t{sizeof(uint64_t)});
  buffers_offset_ = (kOwnPlanes + needs.planes) * plane_size_;
  buffer_size_ = padded(std::max(staging_ || has_passes ? elements * static_cast<int64_t>(reading.widest()) : 0,
                                 (has_passes ? elements : results) * static_cast<int64_t>(needs.widest_output)));
  scratch_size_ = buffers_offset_ + ((2 + needs.spare_buffers) * buffer_size_);

  const int64_t groups = nest_.TileCount(~tiling_.depth);
  const int64_t element_cost = size / 2 * (staging_ ? 3 : 1);
  slices_split_ = {slices_, Checked(nest_.Elements() / groups) * element_cost,
                   groups < kAmpleGroups * threads && groups < slices_ ? threads : 1};
  groups_split_ = {groups, Checked(nest_.Elements()) * element_cost * (has_passes ? 4 : 1),
                   slices_split_.workers() == 1 ? threads : 1};
  layout_.Reserve(groups_split_.workers() * slices_split_.workers() * scratch_size_);
  slice_totals_ = layout_.Reserve(is_one_tile || threads == 1 ? 0 : kMaxSlices * 2 * plane_size_);
  const int64_t tile_size = padded(nest_.TileElements() * size);
  if (has_passes && staging_ && staging_->buffers_needed() != 0 && tiles_per_group_ > 1 &&
      tiles_per_group_ <= kMostKeptBytes / tile_size) {
    kept_tile_size_ = tile_size;
    kept_tiles_ = layout_.Reserve(groups_split_.workers() * tiles_per_group_ * tile_size);
  }
}

ReduceTiling Reduction::DropIdleAxesAndTile(const Steps& reading, const Needs& needs) {
  for (int i = nest_.axes.size() - 1; i >= 0; --i) {
    const Axis& axis = nest_.axes[i];
    if (axis.strides[needs.results_operand] != 0) continue;
    const bool is_unread_repeat = axis.extent != 0 && axis.strides[0] == 0 && needs.repeat != Repeat::kVisited;
    if (!is_unread_repeat) length_ *= axis.extent;
    if (is_unread_repeat && needs.repeat == Repeat::kMultiplied) repeats_ *= axis.extent;
    if (is_unread_repeat || axis.extent == 0) nest_.axes.take(i);
  }
  return TileReduction(nest_, nest_.BroadcastAxes(needs.results_operand), reading, needs.passes);
}

LANEOPS_ONE_COPY Pipeline Reduction::ResultPipeline(int operand, const Steps& steps) const {
  return {nest_, {.from = Pipeline::kBuffer, .to = operand, .axes = ~tiling_.depth}, steps};
}

const char* Reduction::path() const {
  if (tiling_.layout == FoldBlock::Layout::kRows) return tiling_.is_direct ? "rows, direct" : "rows, buffered tiles";
  return tiling_.is_direct ? "columns, direct" : "columns, buffered tiles";
}

void Reduction::Run(const Origins& origins, std::byte* workspace) const {
  groups_split_.Run([&](int64_t first, int64_t end, int worker) {
    for (int64_t index = first; index < end; ++index) Reduce(Group(*this, origins, workspace, worker, index));
  });
}

Reduction::Group::Group(const Reduction& plan, const Origins& origins, std::byte* workspace, int worker, int64_t index)
    : plan_(plan),
      origins_(origins),
      workspace_(workspace),
      scratch_(workspace + (worker * plan.scratch_size_)),
      kept_(workspace + plan.kept_tiles_ + (worker * plan.tiles_per_group_ * plan.kept_tile_size_)),
      first_tile_(index * plan.nest_.TileCount(plan.tiling_.depth)),
      first_(Load(first_tile_, scratch_, has_one_block())),
      count_(first_.shape.results()) {}

LANEOPS_ONE_COPY Reduction::Block Reduction::Group::Load(int64_t tile_index, std::byte* scratch, bool with_data) const {
  std::byte* const buffers = scratch + plan_.buffers_offset_;
  Block block = {.tile = plan_.nest_.TileAt(tile_index),
                 .shape = {},
                 .data = nullptr,
                 .kept = nullptr,
                 .buffers = {buffers, buffers + plan_.buffer_size_}};
  const ReduceTiling& tiling = plan_.tiling_;
  block.shape = {.layout = tiling.layout,
                 .outer = block.tile.Count(tiling.outer),
                 .depth = block.tile.Count(tiling.depth),
                 .inner = block.tile.Count(tiling.inner),
                 .outer_stride = plan_.outer_stride_,
                 .depth_stride = plan_.depth_stride_};
  if (!with_data) return block;
  block.data = AddressOf(0, block.tile);
  if (plan_.staging_) {
    block.shape = block.shape.Dense();
    if (plan_.kept_tile_size_ != 0) block.kept = kept_ + ((tile_index - first_tile_) * plan_.kept_tile_size_);
    block.data = is_kept_ ? block.kept : plan_.staging_->Run(block.tile, block.data, block.kept, block.buffers);
  }
  return block;
}

void Reduction::Group::Reset(const laneops::Fold& fold, const FoldState& state) const {
  for (size_t i = 0; i < state.size(); ++i) {
    std::fill_n(reinterpret_cast<uint64_t*>(state[i]), count_ + (kPlanePadding / sizeof(uint64_t)), fold.identity[i]);
  }
}

void Reduction::Group::FoldSlice(const laneops::Fold& fold, int64_t slice, const FoldState& total, BlockFold fold_block,
                                 std::byte* scratch) const {
  const FoldState partial = plan_.StateAt(scratch, 0);
  Reset(fold, total);
  for (int64_t tile = SliceStart(slice), end = SliceStart(slice + 1); tile < end; ++tile) {
    fold_block(Load(tile, scratch), partial);
    fold.merge(partial, count_, total);
  }
}

LANEOPS_ONE_COPY void Reduction::Group::Fold(const laneops::Fold& fold, const FoldState& total,
                                             BlockFold fold_block) const {
  if (has_one_block()) return fold_block(first_, total);
  const bool is_shared = plan_.slices_split_.workers() > 1;
  const auto total_of = [&](int64_t slice) {
    if (slice == 0) return total;
    return is_shared ? plan_.StateAt(workspace_ + plan_.slice_totals_, slice) : plan_.StateAt(scratch_, 1);
  };
  if (is_shared) {
    plan_.slices_split_.Run([&](int64_t first, int64_t end, int worker) {
      for (int64_t slice = first; slice < end; ++slice) {
        FoldSlice(fold, slice, total_of(slice), fold_block, scratch_ + (worker * plan_.scratch_size_));
      }
    });
  }
  for (int64_t slice = 0; slice < plan_.slices_; ++slice) {
    if (!is_shared) FoldSlice(fold, slice, total_of(slice), fold_block, scratch_);
    if (slice != 0) fold.merge(total_of(slice), count_, total);
  }
  is_kept_ = plan_.kept_tile_size_ != 0;
}

LANEOPS_ONE_COPY void Reduction::Group::ForEachBlock(FunctionRef<void(const Block& block)> visit) const {
  if (has_one_block()) return visit(first_);
  plan_.slices_split_.Run([&](int64_t first_slice, int64_t end_slice, int worker) {
    for (int64_t tile = SliceStart(first_slice), end = SliceStart(end_slice); tile < end; ++tile) {
      visit(Load(tile, scratch_ + (worker * plan_.scratch_size_)));
    }
  });
}

LANEOPS_ONE_COPY void Reduction::Group::Write(const Pipeline& pipeline, int operand, const std::byte* results) const {
  pipeline.Run(first_.tile, results, AddressOf(operand, first_.tile), first_.buffers);
}

}  // namespace laneops
