#include <algorithm>
#include <cstdint>
#include <cstring>

#include "loops/nest.h"
#include "loops/pipeline.h"
#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/topk_kernels.h"
#include "runtime/check.h"
#include "runtime/work.h"

namespace laneops {
namespace {

enum { kK, kAxis, kLargest };
enum { kX, kValues, kIndices };

constexpr int64_t kTileElements = 4096;
constexpr int64_t kMaxSlices = 32;
// A slice of a row is this many times k at least, or merging would cost what was saved.
constexpr int64_t kLeastSliceShare = 64;

// Axis 0 runs along the rows. A tile is part of one row, or whole ones that follow each other along axis 1.
Nest RowsOf(const View& x, const View& values, const View& indices, int axis) {
  Nest nest(3);
  Axis along = {.extent = 1, .tile = 1, .strides = {}};
  for (int i = x.rank() - 1; i >= 0; --i) {
    if (x.shape[i] == 1) continue;
    const auto stride = [&](const View& view) {
      const bool moves = view.rank() == x.rank() && view.shape[i] > 1;
      return moves ? view.strides[i] * static_cast<int64_t>(SizeOf(view.dtype)) : 0;
    };
    const Axis own = {.extent = x.shape[i], .tile = 1, .strides = {stride(x), stride(values), stride(indices)}};
    if (i == axis) {
      along = own;
    } else {
      nest.axes.push_back(own);
    }
  }
  nest.FollowMemoryOf(kX);
  if (nest.axes.empty()) nest.axes.push_back({.extent = 1, .tile = 1, .strides = {}});
  nest.axes.insert(0, along);
  nest.GrowTile(0, kTileElements);
  if (!nest.axes[0].is_cut()) nest.GrowTile(1, kTileElements);
  nest.NumberTiles();
  return nest;
}

// A copy of a size that is known when compiling is no call.
[[gnu::always_inline]] inline void CopyElement(const void* from, size_t size, std::byte* to) {
  if (size == 4) {
    std::memcpy(to, from, 4);
  } else if (size == 8) {
    std::memcpy(to, from, 8);
  } else if (size == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, 1);
  }
}

// Threads share the rows or, where those are few and long, the slices of each.
class TopKPlan final : public Plan {
 public:
  TopKPlan(const Nest& nest, DType dtype, DType index_dtype, int64_t k, bool prefers_largest, int threads)
      : nest_(nest),
        reading_(nest_, {.from = kX, .to = Pipeline::kBuffer}, Steps(dtype).CastTo(KeyDTypeOf(dtype))),
        search_(TopKKernels::SearchOf(KeyDTypeOf(dtype))),
        order_(KeyOrder::OfSorting(KeyDTypeOf(dtype), prefers_largest)),
        key_size_(SizeOf(KeyDTypeOf(dtype))),
        value_size_(SizeOf(dtype)),
        index_size_(SizeOf(index_dtype)),
        k_(static_cast<size_t>(k)),
        tiles_per_row_(nest_.TileCount(1)) {
    const int64_t groups = nest_.tile_count() / tiles_per_row_;
    const int64_t length = nest_.axes[0].extent;
    const int64_t element_cost = reading_.buffers_needed() == 0 ? 4 : 8;
    if (groups < threads) {
      slices_ = std::clamp<int64_t>(length / kLeastSliceShare / k, 1,
                                    std::min({tiles_per_row_, kMaxSlices, int64_t{threads}}));
    }
    slices_split_ = {slices_, Checked(length) * element_cost, threads};
    if (slices_split_.workers() == 1) {
      slices_ = 1;
      slices_split_ = {slices_, 0, 1};
    }
    groups_split_ = {groups, Checked(nest_.Elements()) * element_cost, slices_ == 1 ? threads : 1};

    WorkspaceLayout scratch;
    const int64_t buffer_size = reading_.buffers_needed() == 0 ? 0 : nest_.TileElements() * int64_t{sizeof(int64_t)};
    scratch.Reserve(buffer_size);
    second_buffer_ = scratch.Reserve(buffer_size);
    list_ = scratch.Reserve(Shortlist::RoomFor(k) * int64_t{sizeof(Candidate)});
    scratch_size_ = scratch.size();
  }

  void Run(const Origins& origins, std::byte* workspace) const override {
    groups_split_.Run([&](int64_t first, int64_t end, int worker) {
      for (int64_t group = first; group < end; ++group) {
        std::byte* const scratch = workspace + (worker * scratch_size_);
        if (tiles_per_row_ == 1) {
          ShortRows(origins, group, scratch);
        } else {
          LongRow(origins, group * tiles_per_row_, scratch);
        }
      }
    });
  }

  int64_t workspace_size() const override {
    return (Checked(scratch_size_) * groups_split_.workers() * slices_).value();
  }
  const char* path() const override { return reading_.buffers_needed() == 0 ? "rows, direct" : "rows, buffered tiles"; }

 private:
  Shortlist NewList(std::byte* scratch) const { return {reinterpret_cast<Candidate*>(scratch + list_), k_}; }

  const std::byte* Read(const Origins& origins, const Tile& tile, std::byte* scratch) const {
    return reading_.Run(tile, origins[kX] + tile.offsets[kX], nullptr, {scratch, scratch + second_buffer_});
  }

  void ShortRows(const Origins& origins, int64_t tile_index, std::byte* scratch) const {
    const Tile tile = nest_.TileAt(tile_index);
    const size_t length = tile.extents[0];
    const std::byte* keys = Read(origins, tile, scratch);
    for (size_t row = 0, rows = tile.extents[1]; row < rows; ++row, keys += length * key_size_) {
      Shortlist list = NewList(scratch);
      search_(keys, length, 0, order_, list);
      Write(origins, tile, static_cast<int64_t>(row), list);
    }
  }

  void LongRow(const Origins& origins, int64_t first_tile, std::byte* scratch) const {
    std::span<const Candidate> found[kMaxSlices];
    Shortlist best = NewList(scratch);
    slices_split_.Run([&](int64_t first_slice, int64_t end_slice, int /*worker*/) {
      std::byte* const own = scratch + (first_slice * scratch_size_);
      Shortlist later = NewList(own);
      Shortlist& list = first_slice == 0 ? best : later;
      for (int64_t i = first_slice * tiles_per_row_ / slices_, end = end_slice * tiles_per_row_ / slices_; i < end;
           ++i) {
        const Tile tile = nest_.TileAt(first_tile + i);
        search_(Read(origins, tile, own), tile.extents[0], i * nest_.axes[0].tile, order_, list);
      }
      if (first_slice != 0) found[first_slice] = list.Sorted();
    });
    for (int64_t slice = 1; slice < slices_; ++slice) {
      for (const Candidate& candidate : found[slice]) best.Offer(candidate);
    }
    Write(origins, nest_.TileAt(first_tile), 0, best);
  }

  // The values are copied from the input, since equal ranks stand for both zeros and for every NaN.
  void Write(const Origins& origins, const Tile& tile, int64_t row, Shortlist& list) const {
    const int64_t* const along = nest_.axes[0].strides.data();
    const int64_t* const across = nest_.axes[1].strides.data();
    const auto start = [&](int slot) __attribute__((always_inline)) {
      return origins.data()[slot] + tile.offsets.data()[slot] + (row * across[slot]);
    };
    const std::byte* const x = start(kX);
    std::byte* const values = start(kValues);
    std::byte* const indices = start(kIndices);
    const Candidate* const best = list.Sorted().data();
    for (int64_t i = 0; i < static_cast<int64_t>(k_); ++i) {
      CopyElement(x + (best[i].index * along[kX]), value_size_, values + (i * along[kValues]));
      CopyElement(&best[i].index, index_size_, indices + (i * along[kIndices]));  // its low bytes come first
    }
  }

  Nest nest_;
  Pipeline reading_;
  TopKKernels::Search search_;
  KeyOrder order_;
  size_t key_size_;
  size_t value_size_;
  size_t index_size_;
  size_t k_;
  int64_t tiles_per_row_;
  int64_t slices_ = 1;  // of each row
  WorkSplit groups_split_;
  WorkSplit slices_split_;
  // A worker's scratch is two buffers and a list.
  int64_t second_buffer_;
  int64_t list_;
  int64_t scratch_size_;
};

Planned PlanTopK(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes = ReducedAxes::One(check, x, call.attr(kAxis).integer(-1));
  const int64_t k = call.attr(kK).integer();
  if (k < 0 || k > axes.length()) check.Fail("k is {}; expected 0 to {}, the length of the axis", {k, axes.length()});
  Dims shape = x.shape;
  if (shape.empty() && k == 0) shape.push_back(0);
  if (!shape.empty()) shape[axes.leading()] = k;
  const Operand& values = check.Output(OrAnyOfOneElement(check, shape), x.dtype, {x.dtype});
  const Operand& indices =
      check.Output(OrAnyOfOneElement(check, shape), kInt32, axes.length() > INT32_MAX ? DTypeSet{kInt64} : kAllDTypes);
  return check.Finish(axes.ExactCut(), [&] {
    return MakePlan<TopKPlan>(RowsOf(x, values, indices, axes.leading()), x.dtype, indices.dtype, k,
                              call.attr(kLargest).flag(true), check.threads());
  });
}

constexpr ChipDTypes kDTypes =
    ChipDTypes(kRealDTypes, cann::kReals).PlusBFloat16().Since(kDav3510, cann::kWideUnsigned);
constexpr TensorParam kTensors[] = {In("x", kDTypes), Out("values", kDTypes),
                                    Out("indices", {{kInt32, kInt64}, {kInt64}})};
constexpr AttrParam kAttrs[] = {attr::Integer("k").Required().Argument(), attr::Integer("axis"), attr::Flag("largest")};

}  // namespace

constinit const OpDef kTopK = {"topk", kTensors, kAttrs, PlanTopK};

}  // namespace laneops
