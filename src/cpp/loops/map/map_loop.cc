#include "loops/map/map_loop.h"

#include <algorithm>

#include "simd/move_kernels.h"

namespace laneops {
namespace {

int64_t InBytes(const MapView& view, int64_t elements) { return elements * static_cast<int64_t>(SizeOf(view.dtype)); }

// Counts axes from the last, as broadcasting does.
int64_t BroadcastStride(const MapView& view, int from_last) {
  const int axis = view.shape.size() - 1 - from_last;
  return axis < 0 || view.shape[axis] == 1 ? 0 : InBytes(view, view.strides[axis]);
}

// The operands are the inputs and then the output, whose memory the axes follow.
void AddAxes(Nest& nest, std::span<const MapOperand> inputs, const MapView& out) {
  for (int from_last = 0; from_last < out.shape.size(); ++from_last) {
    Axis axis = {.extent = out.shape[out.shape.size() - 1 - from_last], .tile = 1, .strides = {}};
    if (axis.extent == 1) continue;
    for (size_t i = 0; i < inputs.size(); ++i) axis.strides[i] = BroadcastStride(inputs[i].view, from_last);
    axis.strides[inputs.size()] = BroadcastStride(out, from_last);
    nest.axes.push_back(axis);
  }
  nest.FollowMemoryOf(static_cast<int>(inputs.size()));
}

// In WorkSplit's units.
Checked CostOf(const Nest& nest, const PipelineSketch& pipeline) {
  constexpr int64_t kStepCost = 8;
  const Steps& steps = *pipeline.steps;
  const size_t read = pipeline.ends.from == Pipeline::kBuffer ? kStepCost : SizeOf(steps.input());
  const size_t written = pipeline.ends.to == Pipeline::kBuffer ? 0 : SizeOf(steps.output());
  return Checked(nest.Elements(pipeline.ends.axes)) *
         (static_cast<int64_t>(read + written) + (kStepCost * steps.size()));
}

}  // namespace

MapLoop::MapLoop(std::span<const MapOperand> inputs, const MapKernel& kernel, const MapOperand& out,
                 Input* input_storage, const TileOptions& options)
    : nest_(static_cast<int>(inputs.size()) + 1),
      kernel_(kernel),
      inputs_(input_storage),
      out_operand_(static_cast<int>(inputs.size())) {
  AddAxes(nest_, inputs, out.view);
  runs_ = ChooseRuns(nest_, kernel);
  InlineVector<PipelineSketch, kMaxOperands> sketches;
  for (int i = 0; i < kernel.input_count; ++i) {
    sketches.push_back({{.from = i, .to = Pipeline::kBuffer, .axes = runs_.AxesOf(i)}, &inputs[i].steps});
  }
  sketches.push_back({{.from = kernel.exists() ? Pipeline::kBuffer : 0, .to = out_operand_}, &out.steps});
  const MapTiling tiling = TileMap(nest_, sketches, options);
  for (const PipelineSketch& sketch : sketches) cost_ += CostOf(nest_, sketch);

  WorkspaceLayout scratch;
  const auto place = [&](const MapOperand& operand, const PipelineSketch& sketch, int buffers) {
    Place result = {operand.slot, InBytes(operand.view, operand.view.offset), {}};
    for (int i = 0; i < buffers; ++i) result.buffers[i] = scratch.Reserve(tiling.BufferSize(nest_, sketch));
    return result;
  };
  for (int i = 0; i < kernel.input_count; ++i) {
    Input& input = inputs_[i];
    const int buffers = input.pipeline.emplace(nest_, sketches[i].ends, inputs[i].steps).buffers_needed();
    input.place = place(inputs[i], sketches[i], buffers);
    input.literal = inputs[i].literal;
    input.is_direct = buffers == 0;
  }

  const PipelineSketch& writer = sketches.back();
  buffers_results_ = kernel.exists() && writer.IsBuffered(nest_);
  streams_ = writer.ends.is_streamed;
  transposes_ = tiling.transposes;
  int buffers = buffers_results_ ? 1 : 0;
  if (buffers_results_ || !kernel.exists()) buffers += writer_.emplace(nest_, writer.ends, out.steps).buffers_needed();
  source_ = place(inputs[0], writer, 0);
  target_ = place(out, writer, streams_ ? 0 : std::min(buffers, 2));
  scratch_size_ = scratch.size();

  first_tile_ = nest_.TileAt(0);
  whole_run_ = first_tile_.Count(runs_.axes);
  whole_runs_ = first_tile_.Count(~runs_.axes);
}

const char* MapLoop::path() const {
  if (transposes_) return "transposing tiles";
  if (kCanStream && streams_) return "streamed tiles";
  return scratch_size_ == 0 ? "direct" : "buffered tiles";
}

void MapLoop::RunTiles(int64_t first, int64_t end, std::byte* const* origins, std::byte* scratch) const {
  const bool is_copy = !kernel_.exists() && writer_->steps().empty();
  if (is_copy && origins[source_.slot] + source_.offset == origins[target_.slot] + target_.offset) return;
  if (kCanStream && streams_) return StreamTiles(first, end, origins, scratch);
  RunTiles(first, end, origins, scratch, target_.BuffersIn(scratch));
}

// Only huge tensors are streamed, and they should need no more workspace than small ones.
[[gnu::noinline]] void MapLoop::StreamTiles(int64_t first, int64_t end, std::byte* const* origins,
                                            std::byte* scratch) const {
  alignas(kWorkspaceAlignment) std::byte buffers[2][std::max(kBufferedTileBytes, kTransposingTileBytes)];
  RunTiles(first, end, origins, scratch, {buffers[0], buffers[1]});
  MoveKernels::Get().end_stream();
}

void MapLoop::RunTiles(int64_t first, int64_t end, std::byte* const* origins, std::byte* scratch,
                       Buffers out_buffers) const {
  Loaded loaded[kMaxMapInputs];
  for (int i = 0; i < kernel_.input_count; ++i) loaded[i].source = nullptr;
  if (first == 0) RunTile(first_tile_, origins, scratch, out_buffers, loaded);
  for (int64_t index = std::max<int64_t>(first, 1); index < end; ++index) {
    RunTile(nest_.TileAt(index), origins, scratch, out_buffers, loaded);
  }
}

void MapLoop::RunTile(const Tile& tile, std::byte* const* origins, std::byte* scratch, Buffers out_buffers,
                      Loaded* loaded) const {
  std::byte* const target = origins[target_.slot] + target_.offset + tile.offsets[out_operand_];
  if (!kernel_.exists()) {
    writer_->Run(tile, origins[source_.slot] + source_.offset + tile.offsets[0], target, out_buffers);
    return;
  }

  MapArgs args;
  args.out = buffers_results_ ? out_buffers.first : target;
  args.run = tile.is_whole ? whole_run_ : tile.Count(runs_.axes);
  args.runs = tile.is_whole ? whole_runs_ : tile.Count(~runs_.axes);
  args.constants = runs_.constants;
  const size_t count = args.run * args.runs;
  // Unless it transposes, a tile at an edge is the start of any longer one.
  const bool is_reusable = tile.is_whole || !transposes_;
  for (int i = 0; i < kernel_.input_count; ++i) {
    const Input& input = inputs_[i];
    const bool is_literal = input.place.slot == MapOperand::kLiteralSlot;
    const std::byte* const source =
        is_literal ? input.literal.data() : origins[input.place.slot] + input.place.offset + tile.offsets[i];
    if (!input.is_direct && (source != loaded[i].source || count > loaded[i].count || !is_reusable)) {
      loaded[i] = {is_reusable ? source : nullptr, count,
                   input.pipeline->Run(tile, source, nullptr, input.place.BuffersIn(scratch))};
    }
    args.in[i] = input.is_direct ? source : loaded[i].elements;
    args.run_strides[i] = runs_.is_repeated(i) ? 0 : (runs_.is_constant(i) ? 1 : args.run) * kernel_.in_sizes[i];
  }
  kernel_(args);
  if (buffers_results_) writer_->Run(tile, out_buffers.first, target, {out_buffers.second, out_buffers.first});
}

}  // namespace laneops
