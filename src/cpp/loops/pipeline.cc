#include "loops/pipeline.h"

#include <algorithm>
#include <utility>

namespace laneops {

Pipeline::Stages::Stages(const Nest& nest, const Ends& ends, const Steps& steps) {
  const auto is_strided = [&](int operand, DType dtype) {
    return operand != kBuffer && !nest.IsDense(operand, SizeOf(dtype), ends.axes);
  };
  gathers = is_strided(ends.from, steps.input());
  scatters = ends.is_streamed || is_strided(ends.to, steps.output());
  if (steps.empty() && ends.to != kBuffer) {
    // Something must write the operand, and one copy can handle the strides of both ends.
    scatters = scatters && gathers && (ends.is_staged || ends.is_streamed);
    gathers = true;
  }
  const int stages = (gathers ? 1 : 0) + steps.size() + (scatters ? 1 : 0);
  buffers_needed = std::min(ends.to == kBuffer ? stages : stages - 1, 2);
}

int Pipeline::BuffersNeeded(const Nest& nest, const Ends& ends, const Steps& steps) {
  return Stages(nest, ends, steps).buffers_needed;
}

Pipeline::Pipeline(const Nest& nest, const Ends& ends, const Steps& steps)
    : nest_(nest), ends_(ends), steps_(steps), whole_count_(static_cast<size_t>(nest.TileElements(ends.axes))) {
  const Stages stages(nest, ends, steps);
  buffers_needed_ = stages.buffers_needed;
  if (!stages.gathers && !stages.scatters) return;
  const Tile whole = nest.TileAt(0);
  const size_t in_size = SizeOf(steps.input());
  const size_t out_size = SizeOf(steps.output());
  if (stages.scatters) scatter_.emplace(out_size, AxesOf(whole, kBuffer, ends.to, out_size), Streams(ends.to));
  if (stages.gathers)
    gather_.emplace(in_size, AxesOf(whole, ends.from, gather_target(), in_size), Streams(gather_target()));
}

MoveAxes Pipeline::AxesOf(const Tile& tile, int from, int to, size_t element_size) const {
  MoveAxes axes;
  auto dense = static_cast<ptrdiff_t>(element_size);
  for (int i = 0; i < nest_.axes.size(); ++i) {
    if (!Contains(ends_.axes, i)) continue;
    const auto stride = [&](int operand) {
      return operand == kBuffer ? dense : static_cast<ptrdiff_t>(nest_.axes[i].strides[operand]);
    };
    axes.push_back({tile.extents[i], stride(from), stride(to)});
    dense *= static_cast<ptrdiff_t>(tile.extents[i]);
  }
  return axes;
}

const std::byte* Pipeline::Run(const Tile& tile, const std::byte* from, std::byte* to, Buffers buffers) const {
  int stages_left = (gather_ ? 1 : 0) + steps_.size() + (scatter_ ? 1 : 0);
  const auto next_target = [&] {
    if (--stages_left == 0 && to != nullptr) return to;
    std::swap(buffers.first, buffers.second);
    return buffers.second;
  };
  const auto copy = [&](const BoxCopy& whole, int from_operand, int to_operand, DType dtype) {
    std::byte* const target = next_target();
    if (tile.is_whole) {
      whole(from, target);
    } else {
      BoxCopy(SizeOf(dtype), AxesOf(tile, from_operand, to_operand, SizeOf(dtype)), Streams(to_operand))(from, target);
    }
    from = target;
  };

  if (gather_) copy(*gather_, ends_.from, gather_target(), steps_.input());
  const size_t count = tile.is_whole ? whole_count_ : tile.Count(ends_.axes);
  for (const MapKernel& kernel : steps_) {
    std::byte* const target = next_target();
    kernel(from, target, count);
    from = target;
  }
  if (scatter_) copy(*scatter_, kBuffer, ends_.to, steps_.output());
  return from;
}

}  // namespace laneops
