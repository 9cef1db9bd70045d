#include "ops/reduction/topk_plan.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "loops/nest.h"
#include "loops/pipeline.h"
#include "ops/reduction/topk_kernels.h"
#include "runtime/work.h"

namespace laneops {
namespace {

constexpr int64_t kTileElements = 4096;
// Rows that are searched in turns, so that a cache line of columns is read once.
constexpr int64_t kMostLists = 16;
constexpr int64_t kLongestOfSeveralLists = 1024;
// Rows that are at most this long, and at least this many, are searched side by side.
constexpr int64_t kShortRow = 256;
constexpr int64_t kLeastShortRows = 3;
// A slice of a row is at least this many times k, or merging would cost what was saved.
constexpr int64_t kLeastSliceShare = 64;

// A tile spans two axes: one along the rows, and one across them. The first of the nest is contiguous in a buffer.
struct Rows {
  Nest nest;
  int along;
};

Rows TileRows(std::span<const View* const, TopKPlaces::kOperands> views, int axis, int64_t k) {
  const View& x = *views[TopKPlaces::kX];
  Nest nest(TopKPlaces::kOperands);
  constexpr Axis kNoAxis = {.extent = 1, .tile = 1, .strides = {}};
  Axis along = kNoAxis;
  for (int i = x.rank() - 1; i >= 0; --i) {
    if (x.shape[i] == 1) continue;
    Axis own = {.extent = x.shape[i], .tile = 1, .strides = {}};
    for (int slot = 0; slot < TopKPlaces::kOperands; ++slot) {
      const View& view = *views[slot];
      if (view.rank() == x.rank() && view.shape[i] > 1) own.strides[slot] = view.strides[i] * (BitsOf(view.dtype) / 8);
    }
    if (i == axis) {
      along = own;
    } else {
      nest.axes.push_back(own);
    }
  }
  nest.FollowMemoryOf(TopKPlaces::kX);
  if (nest.axes.empty()) nest.axes.push_back(kNoAxis);

  const Axis across = nest.axes[0];
  if (along.extent <= kShortRow && k <= TopKKernels::kMostSideBySide && across.extent >= kLeastShortRows) {
    along.tile = along.extent;
    nest.axes.insert(1, along);
    nest.GrowTile(0, kTileElements);
    nest.NumberTiles();
    return {nest, 1};
  }
  nest.axes.insert(0, along);
  const bool is_of_columns = across.strides[TopKPlaces::kX] < std::abs(along.strides[TopKPlaces::kX]);
  if (is_of_columns && k <= kLongestOfSeveralLists) nest.GrowTile(1, kMostLists);
  nest.GrowTile(0, kTileElements * std::min<int64_t>(nest.axes[1].tile, 4));
  if (!nest.axes[0].is_cut()) nest.GrowTile(1, std::min(kTileElements, kMostLists * along.extent));
  nest.NumberTiles();
  return {nest, 0};
}

// Threads share the groups of rows or, where those are few and long, the slices of each.
class TopKPlan final : public Plan {
 public:
  TopKPlan(const Rows& rows, DType dtype, DType index_dtype, int64_t k, bool prefers_largest, int threads)
      : nest_(rows.nest),
        is_side_by_side_(rows.along == 1),
        reading_(nest_, {.from = TopKPlaces::kX, .to = Pipeline::kBuffer}, Steps(dtype).CastTo(KeyDTypeOf(dtype))),
        kernels_(TopKKernels::Of(KeyDTypeOf(dtype))),
        order_(KeyOrder::OfSorting(KeyDTypeOf(dtype), prefers_largest)),
        places_{.k = static_cast<size_t>(k), .value_size = SizeOf(dtype), .index_size = SizeOf(index_dtype)},
        tiles_per_row_(nest_.TileCount(AxisSet{1} << rows.along)) {
    const Axis& along = nest_.axes[rows.along];
    const Axis& across = nest_.axes[1 - rows.along];
    for (int slot = 0; slot < TopKPlaces::kOperands; ++slot) {
      places_.along[slot] = static_cast<ptrdiff_t>(along.strides[slot]);
      places_.across[slot] = static_cast<ptrdiff_t>(across.strides[slot]);
    }

    const int64_t groups = nest_.tile_count() / tiles_per_row_;
    const bool is_direct = reading_.buffers_needed() == 0;
    const Checked cost = Checked(nest_.Elements()) * ((is_direct ? 4 : 8) + (is_side_by_side_ ? 2 * k : 0));
    const int64_t most_slices = std::min({along.extent / kLeastSliceShare / k, tiles_per_row_, int64_t{threads}});
    slices_ = groups < threads && most_slices > 1 ? WorkSplit(most_slices, cost, threads).workers() : 1;
    slices_split_ = {slices_, cost, slices_ == 1 ? 1 : threads};
    groups_split_ = {groups, cost, slices_ == 1 ? threads : 1};

    WorkspaceLayout scratch;
    const int64_t lists = is_side_by_side_ ? 0 : across.tile;
    const int64_t buffer_size = is_direct ? 0 : nest_.TileElements() * int64_t{sizeof(int64_t)};
    scratch.Reserve(lists * int64_t{sizeof(Shortlist)});
    candidates_ = scratch.Reserve(Shortlist::RoomFor(k) * lists * int64_t{sizeof(Candidate)});
    for (int64_t& buffer : buffers_) buffer = scratch.Reserve(buffer_size);
    scratch_size_ = scratch.size();
  }

  void Run(const Origins& origins, std::byte* workspace) const override {
    groups_split_.Run([&](int64_t first, int64_t end, int worker) {
      std::byte* const scratch = workspace + (worker * scratch_size_);
      for (int64_t group = first; group < end; ++group) {
        const Tile tile = nest_.TileAt(group * tiles_per_row_);
        TopKPlaces places = places_;
        for (int slot = 0; slot < TopKPlaces::kOperands; ++slot)
          places.first[slot] = origins[slot] + tile.offsets[slot];
        if (is_side_by_side_) {
          kernels_.side_by_side(Read(origins, tile, scratch), tile.extents[1], tile.extents[0], order_, places);
        } else {
          SearchRows(origins, group, tile.extents[1], scratch);
          TopKKernels::Get().write(ListsAt(scratch), tile.extents[1], places);
        }
      }
    });
  }

  int64_t workspace_size() const override {
    return (Checked(scratch_size_) * groups_split_.workers() * slices_).value();
  }
  const char* path() const override { return is_side_by_side_ ? "rows side by side" : "shortlists"; }

 private:
  static Shortlist* ListsAt(std::byte* scratch) { return reinterpret_cast<Shortlist*>(scratch); }

  const std::byte* Read(const Origins& origins, const Tile& tile, std::byte* scratch) const {
    return reading_.Run(tile, origins[TopKPlaces::kX] + tile.offsets[TopKPlaces::kX], nullptr,
                        {scratch + buffers_[0], scratch + buffers_[1]});
  }

  // Leaves a list for each row in `scratch`. The other slices have the scratch that follows.
  void SearchRows(const Origins& origins, int64_t group, size_t rows, std::byte* scratch) const {
    slices_split_.Run([&](int64_t first, int64_t end, int /*worker*/) {
      for (int64_t slice = first; slice < end; ++slice) {
        SearchSlice(origins, group, slice, rows, scratch + (slice * scratch_size_));
      }
    });
    for (int64_t slice = 1; slice < slices_; ++slice) {
      for (size_t row = 0; row < rows; ++row) {
        for (const Candidate& candidate : ListsAt(scratch + (slice * scratch_size_))[row].Sorted()) {
          ListsAt(scratch)[row].Offer(candidate);
        }
      }
    }
  }

  void SearchSlice(const Origins& origins, int64_t group, int64_t slice, size_t rows, std::byte* scratch) const {
    Shortlist* const lists = ListsAt(scratch);
    auto* const candidates = reinterpret_cast<Candidate*>(scratch + candidates_);
    const auto room = static_cast<size_t>(Shortlist::RoomFor(static_cast<int64_t>(places_.k)).value());
    for (size_t row = 0; row < rows; ++row) std::construct_at(lists + row, candidates + (row * room), places_.k);
    const size_t key_size = SizeOf(reading_.steps().output());
    for (int64_t i = slice * tiles_per_row_ / slices_, end = (slice + 1) * tiles_per_row_ / slices_; i < end; ++i) {
      const Tile tile = nest_.TileAt((group * tiles_per_row_) + i);
      const size_t length = tile.extents[0];
      const std::byte* const elements = Read(origins, tile, scratch);
      for (size_t row = 0; row < rows; ++row) {
        kernels_.search(elements + (row * length * key_size), length, i * nest_.axes[0].tile, order_, lists[row]);
      }
    }
  }

  Nest nest_;
  bool is_side_by_side_;
  Pipeline reading_;
  const TopKKernels::OfWidth& kernels_;
  KeyOrder order_;
  TopKPlaces places_;
  int64_t tiles_per_row_;
  int64_t slices_;  // of each row
  // At most one of the two has more than one worker.
  WorkSplit groups_split_;
  WorkSplit slices_split_;
  // A worker's scratch is the lists, their candidates and two buffers.
  int64_t candidates_;
  int64_t buffers_[2];
  int64_t scratch_size_;
};

}  // namespace

PlanPtr PlanTopKAlong(const View& x, int axis, int64_t k, bool prefers_largest, const View& values, const View& indices,
                      int threads) {
  const View* const views[] = {&x, &values, &indices};
  return MakePlan<TopKPlan>(TileRows(views, axis, k), x.dtype, indices.dtype, k, prefers_largest, threads);
}

}  // namespace laneops
