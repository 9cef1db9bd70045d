#include "loops/reduce/reduction.h"

#include <algorithm>
#include <cstring>

#include "loops/reduce/reduce_kernels.h"

namespace laneops {
namespace {

constexpr int64_t kMaxSlices = 32;  // of all groups together
constexpr int64_t kLeastSliceElements = int64_t{32} * 1024;

}  // namespace

Reduction::Reduction(const Nest& nest, const Steps& steps, size_t widest_output, int threads)
    : kernels_(steps.output() == kFloat64 ? ReduceKernels::Get().float64 : ReduceKernels::Get().float32),
      element_size_(SizeOf(steps.output())),
      nest_(nest),
      length_(DropIdleAxes(nest_)),
      tiling_(TileReduction(nest_, steps)),
      tiles_per_group_(nest_.TileCount(tiling_.depth)),
      groups_(nest_.TileCount(~tiling_.depth)) {
  const auto size = static_cast<int64_t>(element_size_);
  if (!tiling_.is_direct) staging_.emplace(nest_, Pipeline::Route{.from = 0, .to = Pipeline::kBuffer}, steps);
  for (int i = 0; i < nest_.axes.size(); ++i) {
    const Axis& axis = nest_.axes[i];
    if (axis.tile == 1 || Contains(tiling_.inner, i)) continue;
    (Contains(tiling_.depth, i) ? depth_stride_ : outer_stride_) = static_cast<ptrdiff_t>(axis.strides[0] / size);
  }

  const bool is_one_tile = nest_.tile_count() == 1;
  const int64_t results = is_one_tile ? nest_.Elements(~tiling_.depth) : kMaxTileResults;
  const int64_t staged = is_one_tile ? nest_.Elements() : kStagedTileElements;
  plane_size_ = RoundUp<int64_t>((results * size) + kReducePadding, kWorkspaceAlignment);
  buffer_size_ = RoundUp(std::max(staging_ ? staged * static_cast<int64_t>(steps.widest()) : 0,
                                  results * static_cast<int64_t>(widest_output)),
                         kWorkspaceAlignment);
  scratch_size_ = (4 * plane_size_) + (2 * buffer_size_);

  if (tiles_per_group_ > 1) {
    slices_ = std::max<int64_t>(
        std::min({kMaxSlices / groups_, tiles_per_group_, nest_.Elements() / groups_ / kLeastSliceElements}), 1);
  }
  split_ = {groups_ * slices_, Checked(nest_.Elements()) * (size / 2 * (staging_ ? 3 : 1)), threads};
  layout_.Reserve(split_.workers() * scratch_size_);
  // Reserved even if unused, so that the workspace does not depend on the size of the tensor.
  slice_totals_ = layout_.Reserve(is_one_tile ? 0 : kMaxSlices * 2 * plane_size_);
}

// Repeats change neither a mean nor a peak, and an empty axis leaves nothing to read. Returns the length.
int64_t Reduction::DropIdleAxes(Nest& nest) {
  bool is_empty = false;
  for (int i = nest.axes.size() - 1; i >= 0; --i) {
    if (nest.axes[i].strides[0] == 0 && nest.axes[i].strides[1] == 0) is_empty |= nest.axes.take(i).extent == 0;
  }
  return is_empty ? 0 : nest.Elements(nest.BroadcastAxes(1));
}

const char* Reduction::path() const {
  if (tiling_.inner == 0) return tiling_.is_direct ? "rows, direct" : "rows, buffered tiles";
  return tiling_.is_direct ? "columns, direct" : "columns, buffered tiles";
}

Reduction::Site Reduction::SiteOf(const Origins& origins, int64_t group, std::byte* scratch) const {
  std::byte* const buffers = scratch + (4 * plane_size_);
  Site site = {.origins = origins,
               .group = group,
               .tile = nest_.TileAt(group * tiles_per_group_),
               .count = 0,
               .buffers = {buffers, buffers + buffer_size_},
               .partial = StateAt(scratch)};
  site.count = site.tile.Count(~tiling_.depth);
  return site;
}

FoldBlock Reduction::BlockOf(const Tile& tile) const {
  const size_t inner = tile.Count(tiling_.inner);
  const size_t depth = tile.Count(tiling_.depth);
  return {.outer = tile.Count(tiling_.outer),
          .depth = depth,
          .inner = inner,
          .outer_stride = staging_ ? static_cast<ptrdiff_t>(inner * depth) : outer_stride_,
          .depth_stride = staging_ ? static_cast<ptrdiff_t>(inner) : depth_stride_};
}

void Reduction::FoldTiles(const Site& site, int64_t first, int64_t end, State total, int pass) const {
  const auto fold = [&](const Tile& tile, State state) {
    const std::byte* in = site.origins[0] + tile.offsets[0];
    if (staging_) in = staging_->Run(tile, in, nullptr, site.buffers);
    Fold(in, BlockOf(tile), state, pass);
  };
  if (length_ != 0 && tiles_per_group_ == 1) return fold(site.tile, total);
  for (std::byte* const plane : total) std::memset(plane, 0, (site.count * element_size_) + kReducePadding);
  for (int64_t index = first; index < end && length_ != 0; ++index) {
    fold(nest_.TileAt((site.group * tiles_per_group_) + index), site.partial);
    Merge(site.partial, site.count, total);
  }
}

void Reduction::Run(const Origins& origins, std::byte* workspace) const {
  if (slices_ > 1) return RunSlices(origins, workspace);
  split_.Run([&](int64_t first, int64_t end, int worker) {
    std::byte* const scratch = workspace + (worker * scratch_size_);
    const State total = StateAt(scratch + (2 * plane_size_));
    for (int64_t group = first; group < end; ++group) {
      const Site site = SiteOf(origins, group, scratch);
      FoldTiles(site, 0, tiles_per_group_, total, 0);
      Finish(site, total);
    }
  });
}

void Reduction::RunSlices(const Origins& origins, std::byte* workspace) const {
  const auto total_of = [&](int64_t slice) { return StateAt(workspace + slice_totals_ + (slice * 2 * plane_size_)); };
  split_.Run([&](int64_t first, int64_t end, int worker) {
    for (int64_t slice = first; slice < end; ++slice) {
      const Site site = SiteOf(origins, slice / slices_, workspace + (worker * scratch_size_));
      const int64_t part = slice % slices_;
      FoldTiles(site, part * tiles_per_group_ / slices_, (part + 1) * tiles_per_group_ / slices_, total_of(slice), 0);
    }
  });
  for (int64_t group = 0; group < groups_; ++group) {
    const Site site = SiteOf(origins, group, workspace);
    const State total = total_of(group * slices_);
    for (int64_t part = 1; part < slices_; ++part) Merge(total_of((group * slices_) + part), site.count, total);
    Finish(site, total);
  }
}

}  // namespace laneops
