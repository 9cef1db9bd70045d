#include "loops/map/map_tiling.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "simd/move_kernels.h"

namespace laneops {
namespace {

// Elements from which a row is better processed where it lies than gathered with others.
constexpr int64_t kLongRow = 512;
constexpr int64_t kLongestCopyBytes = int64_t{1} << 30;
// For an input that has fewer elements than the tile, since it is constant along runs or the same in all of them.
constexpr int64_t kBroadcastBufferBytes = int64_t{32} * 1024;

using AxisOrder = InlineVector<int, kMaxAxes>;

// The axes that an input moves along, from its smallest stride up.
AxisOrder InputOrder(const Nest& nest, int input) {
  const auto stride = [&](int axis) { return std::abs(nest.axes[axis].strides[input]); };
  AxisOrder order;
  for (int axis = 0; axis < nest.axes.size(); ++axis) {
    if (stride(axis) == 0) continue;
    int place = order.size();
    while (place > 0 && stride(order[place - 1]) > stride(axis)) --place;
    order.insert(place, axis);
  }
  return order;
}

void GrowAlong(Nest& nest, const AxisOrder& order, int64_t budget) {
  for (const int axis : order) {
    nest.GrowTile(axis, budget);
    if (nest.axes[axis].is_cut()) return;
  }
}

AxisOrder FirstAxes(int count) {
  AxisOrder order;
  for (int axis = 0; axis < count; ++axis) order.push_back(axis);
  return order;
}

int64_t BytesOf(DType dtype) { return static_cast<int64_t>(SizeOf(dtype)); }

bool CoversTile(const Nest& nest, const PipelineSketch& pipeline) {
  return (~pipeline.ends.axes & AxesBefore(nest.axes.size())) == 0;
}

int64_t TileBytes(const Nest& nest, const PipelineSketch& pipeline) {
  return nest.TileElements(pipeline.ends.axes) * static_cast<int64_t>(pipeline.steps->widest());
}

bool IsOneNumber(const Nest& nest, const PipelineSketch& pipeline) { return nest.Elements(pipeline.ends.axes) == 1; }

class Tiler {
 public:
  Tiler(Nest& nest, std::span<PipelineSketch> pipelines, const TileOptions& options)
      : nest_(nest), pipelines_(pipelines), writer_(pipelines.back()), options_(options) {
    for (const PipelineSketch& pipeline : pipelines) {
      if (!IsOneNumber(nest, pipeline)) widest_ = std::max(widest_, pipeline.steps->widest());
    }
  }

  MapTiling Choose() {
    int64_t count = 1;
    for (Axis& axis : nest_.axes) count *= axis.tile = axis.extent;
    if (count <= Budget(kBufferedTileBytes)) return {kBufferedTileBytes};
    for (const PipelineSketch& pipeline : pipelines_) {
      if (pipeline.ends.from == Pipeline::kBuffer || !CoversTile(nest_, pipeline)) continue;
      const AxisOrder order = InputOrder(nest_, pipeline.ends.from);
      if (!order.empty() && order[0] != *std::ranges::min_element(order)) return ChooseTransposing(order);
    }
    return ChooseAlongOutput();
  }

 private:
  int64_t Budget(int64_t bytes) const { return bytes >> std::countr_zero(widest_); }
  bool is_copy() const { return pipelines_.size() == 1 && writer_.steps->empty(); }

  MapTiling ChooseTransposing(const AxisOrder& input_order) {
    const int64_t elements = Budget(kTransposingTileBytes);
    const int64_t side = int64_t{1} << (std::bit_width(static_cast<uint64_t>(elements)) / 2);
    nest_.ShrinkTileToOne();
    GrowAlong(nest_, input_order, side);
    GrowAlong(nest_, FirstAxes(nest_.axes.size()), elements);
    GrowAlong(nest_, input_order, elements);
    // Rows that lie a multiple of this apart compete for a few of the cache's sets.
    constexpr int64_t kAliasingStride = 512;
    Pipeline::Ends& ends = writer_.ends;
    ends.is_staged = options_.may_stage && nest_.axes[input_order[0]].strides[ends.to] % kAliasingStride == 0;
    ends.is_streamed = ends.is_staged && ShouldStream();
    return {kTransposingTileBytes, true};
  }

  MapTiling ChooseAlongOutput() {
    const AxisOrder all_axes = FirstAxes(nest_.axes.size());
    writer_.ends.is_streamed = ShouldStream();
    // A copy of long rows makes one pass by itself, and the C library does best with great lengths.
    const bool is_one_copy = options_.is_serial && is_copy() && nest_.axes[0].extent >= kLongRow / 4;
    if (TryTile(all_axes, is_one_copy ? kLongestCopyBytes : kDirectTileBytes)) return {0};
    const bool by_rows = PrefersRows();
    if (by_rows && TryTile({0}, kDirectTileBytes)) return {0};
    TryTile(by_rows ? AxisOrder{0} : all_axes, kBufferedTileBytes);
    return {kBufferedTileBytes};
  }

  // Makes a tile of `bytes`, and says whether it needs no buffer of that size.
  bool TryTile(const AxisOrder& order, int64_t bytes) {
    nest_.ShrinkTileToOne();
    GrowAlong(nest_, order, Budget(bytes));
    return std::ranges::none_of(pipelines_, [&](const PipelineSketch& pipeline) {
      return pipeline.IsBuffered(nest_) &&
             (CoversTile(nest_, pipeline) || TileBytes(nest_, pipeline) > kBroadcastBufferBytes);
    });
  }

  // Whether the rows are long and contiguous in every operand, but do not follow each other in some.
  bool PrefersRows() const {
    const Axis& row = nest_.axes[0];
    bool has_gaps = false;
    for (const auto& [ends, steps] : pipelines_) {
      for (const auto& [operand, dtype] : {std::pair(ends.from, steps->input()), std::pair(ends.to, steps->output())}) {
        if (operand == Pipeline::kBuffer || !Contains(ends.axes, 0)) continue;
        if (row.strides[operand] != BytesOf(dtype)) return false;
        has_gaps |= !nest_.IsDense(operand, SizeOf(dtype), ends.axes);
      }
    }
    return has_gaps && row.extent >= kLongRow;
  }

  // A huge output has left the caches before anyone reads it, so it is not worth fetching into them. That pays for an
  // extra copy where writing is most of the work.
  bool ShouldStream() const {
    constexpr int64_t kHugeBytes = int64_t{32} << 20;
    const int64_t size = BytesOf(writer_.steps->output());
    if (!kCanStream || nest_.Elements() * size < kHugeBytes) return false;
    int64_t read = 0;
    for (const auto& [ends, steps] : pipelines_) {
      const bool is_read =
          ends.from != Pipeline::kBuffer && (ends.to != Pipeline::kBuffer || nest_.BroadcastAxes(ends.from) == 0);
      read += is_read ? BytesOf(steps->input()) : 0;
    }
    return (is_copy() || size > read) && nest_.axes[0].strides[writer_.ends.to] == size;
  }

  Nest& nest_;
  std::span<PipelineSketch> pipelines_;
  PipelineSketch& writer_;
  TileOptions options_;
  size_t widest_ = 1;
};

// An input that is spread out should serve for as many tiles in a row as possible, unless that would split rows.
AxisSet FastestAxes(const Nest& nest, std::span<const PipelineSketch> inputs, bool transposes) {
  for (const PipelineSketch& input : inputs) {
    const AxisSet broadcast = nest.BroadcastAxes(input.ends.from);
    const bool is_spread = (broadcast & input.ends.axes) != 0 && nest.Elements(~broadcast) > 1;
    const bool repeats_in_tile = nest.TileElements(broadcast) > 1;
    if (is_spread && (transposes || repeats_in_tile)) return broadcast;
  }
  return kAllAxes;
}

}  // namespace

bool PipelineSketch::IsBuffered(const Nest& nest) const {
  if (ends.from != Pipeline::kBuffer) return Pipeline::BuffersNeeded(nest, ends, *steps) > 0;
  return !steps->empty() || ends.is_streamed || !nest.IsDense(ends.to, SizeOf(steps->output()));
}

int64_t MapTiling::BufferSize(const Nest& nest, const PipelineSketch& pipeline) const {
  if (nest.tile_count() == 1 || IsOneNumber(nest, pipeline)) return TileBytes(nest, pipeline);
  return CoversTile(nest, pipeline) ? tile_bytes : kBroadcastBufferBytes;
}

MapTiling TileMap(Nest& nest, std::span<PipelineSketch> pipelines, const TileOptions& options) {
  const MapTiling tiling = Tiler(nest, pipelines, options).Choose();
  nest.NumberTiles(FastestAxes(nest, pipelines.first(pipelines.size() - 1), tiling.transposes));
  return tiling;
}

}  // namespace laneops
