#include "loops/map/map_runs.h"

#include <algorithm>
#include <bit>

namespace laneops {
namespace {

// The axes along which an input stays the same and the kernel can make use of that.
AxisSet ConstantAxes(const Nest& nest, const MapKernel& kernel, int input) {
  if (kernel.constant_inputs == ConstantInputs::kAny) return nest.BroadcastAxes(input);
  if (kernel.constant_inputs == ConstantInputs::kNone || input == 0) return 0;
  AxisSet axes = kAllAxes;
  for (int other = 1; other < kernel.input_count; ++other) axes &= nest.BroadcastAxes(other);
  return axes;
}

// How many axes make up a run. Short runs would waste most of a block, and spreading the input out is then faster.
int RunRank(const Nest& nest, const MapKernel& kernel) {
  constexpr int64_t kShortestRun = 16;
  constexpr int64_t kLongRun = 512;
  const auto block = static_cast<int64_t>(kernel.block());
  const int all = nest.axes.size();
  int rank = all;
  for (int input = 0; input < kernel.input_count; ++input) {
    const int constant = std::countr_one(ConstantAxes(nest, kernel, input));
    if (nest.Elements(AxesBefore(constant)) >= std::max(kShortestRun, block / 2)) rank = std::min(rank, constant);
  }
  // A repeated row is spread out only once for many tiles, so it takes more to beat that.
  for (int input = 0; input < kernel.input_count && rank == all; ++input) {
    const int moving = std::bit_width(~nest.BroadcastAxes(input) & AxesBefore(all));
    const int64_t run = nest.Elements(AxesBefore(moving));
    if (run >= kLongRun || (run >= 4 * block && run % block == 0)) rank = moving;
  }
  return rank;
}

}  // namespace

MapRuns ChooseRuns(const Nest& nest, const MapKernel& kernel) {
  // A kernel that takes no constants may be one OnPairs, which would put a second run in the middle of the first.
  if (kernel.input_count < 2 || kernel.constant_inputs == ConstantInputs::kNone) return {};
  const AxisSet all = AxesBefore(nest.axes.size());
  MapRuns runs = {.axes = AxesBefore(RunRank(nest, kernel))};
  for (int input = 0; input < kernel.input_count; ++input) {
    if (runs.axes != 0 && (runs.axes & ~ConstantAxes(nest, kernel, input)) == 0) runs.constants |= InputSet{1} << input;
    if ((runs.axes | nest.BroadcastAxes(input)) == all) runs.repeated |= InputSet{1} << input;
  }
  return runs;
}

}  // namespace laneops
