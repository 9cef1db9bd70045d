#include "loops/box_copy.h"

#include <algorithm>
#include <cstdlib>

#include "loops/axis_order.h"
#include "loops/shuffle_pattern.h"
#include "runtime/threads.h"
#include "simd/move_kernels.h"

namespace laneops {
namespace {

constexpr size_t kLongLoop = 8;   // steps that pay for entering a loop
constexpr size_t kLongRow = 256;  // bytes that pay for a call

// Whether the axis steps over exactly `size` bytes.
bool Spans(ptrdiff_t stride, size_t size) { return stride == static_cast<ptrdiff_t>(size); }

// `count` strides of `steps` along `axis`.
MoveAxis Periods(const MoveAxis& axis, size_t steps, size_t count) {
  return {count, axis.from * static_cast<ptrdiff_t>(steps), axis.to * static_cast<ptrdiff_t>(steps)};
}

// Writing a gap back as it was could undo another thread's work.
bool CanSkipGaps() {
  const MoveKernels::Gaps gaps = MoveKernels::Get().gaps;
  return gaps == MoveKernels::Gaps::kUntouched || (gaps == MoveKernels::Gaps::kRewritten && !HasThreads());
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): pattern_ is large and rarely used
BoxCopy::BoxCopy(size_t element_size, const MoveAxes& axes, bool streams) {
  for (const MoveAxis& axis : axes) {
    if (axis.count != 1) loops_.push_back(axis);
  }
  OrderAndMergeAxes(loops_, kEnds, kTo, starts_);
  grid_.size = element_size;
  if (!loops_.empty() && Spans(loops_[0].from, grid_.size) && Spans(loops_[0].to, grid_.size)) {
    grid_.size *= loops_.take(0).count;
  }
  // The kernel may choose only among the loops inside a repeat.
  const int repeat = streams ? loops_.size() : FindRepeat();
  MoveAxes outer;
  while (loops_.size() > repeat) outer.push_back(loops_.take(repeat));
  const ptrdiff_t block = starts_[kTo];
  ChooseKernel(streams);
  if (outer.empty()) return;
  repeat_ = loops_.size();
  block_start_ = block - starts_[kTo];
  for (const MoveAxis& axis : outer) loops_.push_back(axis);
}

// The first loop that repeats, many times over, a dense block that is more than a plain row to make. Without one, the
// number of loops.
int BoxCopy::FindRepeat() const {
  size_t size = grid_.size;
  for (int i = 0; i < loops_.size() && Spans(loops_[i].to, size); ++i) {
    size *= loops_[i].count;
    if (i > 0 && loops_[i].from == 0 && loops_[i].count >= kLongLoop && size >= 4 * kLongRow) return i;
  }
  return loops_.size();
}

void BoxCopy::ChooseKernel(bool streams) {
  if (!loops_.empty() && Spans(loops_[0].to, grid_.size) && (!streams || grid_.size < kLongRow)) {
    if (TryFill(4 * kMoveVectorBytes) || TryTranspose() || TryChannels() || TryShuffle() || TryFill(kMoveVectorBytes))
      return;
  }
  if (TryShuffleWithGaps()) return;
  kernel_ = streams && grid_.size >= kLongRow ? MoveKernels::Get().stream : MoveKernels::Get().items;
  grid_.inner = TakeLongLoop();
  grid_.outer = TakeLongLoop();
}

// The innermost long axis, or else the longest.
MoveAxis BoxCopy::TakeLongLoop() {
  if (loops_.empty()) return {1, 0, 0};
  int best = 0;
  for (int i = 1; i < loops_.size() && loops_[best].count < kLongLoop; ++i) {
    if (loops_[i].count > loops_[best].count) best = i;
  }
  return loops_.take(best);
}

bool BoxCopy::TryFill(size_t least_row_size) {
  // Doubling is slow to start, and pays only after many repeats.
  if (kMoveVectorBytes % grid_.size != 0) least_row_size = std::max(4 * kLongRow, 32 * grid_.size);
  if (loops_[0].from != 0 || loops_[0].count * grid_.size < least_row_size) return false;
  kernel_ = MoveKernels::Get().fill;
  grid_.inner = loops_.take(0);
  grid_.outer = TakeLongLoop();
  return true;
}

bool BoxCopy::TryTranspose() {
  const size_t size = grid_.size;
  const auto fills_vector = [size](const MoveAxis& axis) { return axis.count * size >= kMoveVectorBytes; };
  if (size == kMoveVectorBytes || kMoveVectorBytes % size != 0 || !fills_vector(loops_[0])) return false;
  for (int i = 1; i < loops_.size(); ++i) {
    if (!Spans(std::abs(loops_[i].from), size) || !fills_vector(loops_[i])) continue;
    kernel_ = MoveKernels::Get().transpose;
    grid_.outer = loops_.take(i);
    grid_.inner = loops_.take(0);
    if (grid_.outer.from < 0) ReverseAxis(grid_.outer, kEnds, starts_);
    return true;
  }
  return false;
}

bool BoxCopy::TryChannels() {
  const size_t size = grid_.size;
  for (int other = 1; other < loops_.size(); ++other) {
    if (!Spans(loops_[other].from, size)) continue;
    const bool to_packed = loops_[0].count < loops_[other].count;
    const MoveAxis channels = loops_[to_packed ? 0 : other];
    const MoveAxis pixels = loops_[to_packed ? other : 0];
    if (!Spans(to_packed ? pixels.to : pixels.from, size * channels.count) || pixels.count * size < kMaxVectorBytes)
      break;
    kernel_ = MoveKernels::Get().channels(size, channels.count, to_packed);
    if (kernel_ == nullptr) break;
    grid_ = {size, pixels, channels};
    loops_.take(other);
    loops_.take(0);
    return true;
  }
  return false;
}

bool BoxCopy::TryShuffle() {
  if (grid_.size >= kMoveVectorBytes) return false;
  size_t total_size = grid_.size;
  for (const MoveAxis& axis : loops_) total_size *= axis.count;
  if (total_size < 4 * kLongRow) return false;  // the pattern would cost more than it saves

  // The short axes make up the pattern, which repeats along the first long one.
  int along = 0;
  for (size_t size = grid_.size;; size *= loops_[along++].count) {
    if (along == loops_.size() || !Spans(loops_[along].to, size)) return false;
    if (size * loops_[along].count >= kLongRow) break;
  }
  const MoveAxis axis = loops_[along];
  const size_t steps =
      FindShufflePattern(grid_.size, std::span(loops_.data(), static_cast<size_t>(along) + 1), pattern_);
  if (steps == 0) return false;

  periods_ = Periods(axis, steps, axis.count / steps);
  grid_.outer = Periods(axis, axis.count - steps, axis.count % steps == 0 ? 0 : 1);
  for (int i = 0; i <= along; ++i) loops_.take(0);
  return true;
}

// A row of pixels, of which only some channels are written. The last pixel's gap may lie outside the tensor, so it is
// left to `items` with whatever else does not fill a period.
bool BoxCopy::TryShuffleWithGaps() {
  const int along = loops_.size() > 1 && loops_[0].count < kLongLoop ? 1 : 0;
  if (loops_.empty() || loops_[along].count < kLongRow || grid_.size >= sizeof(float)) return false;
  const MoveAxis axis = loops_[along];
  if (axis.to > static_cast<ptrdiff_t>(kMoveVectorBytes) || !CanSkipGaps()) return false;
  const size_t steps =
      FindShufflePattern(grid_.size, std::span(loops_.data(), static_cast<size_t>(along) + 1), pattern_);
  if (steps == 0) return false;
  periods_ = Periods(axis, steps, (axis.count - 1) / steps);
  kernel_ = MoveKernels::Get().items;
  grid_.inner = {axis.count - (periods_.count * steps), axis.from, axis.to};
  grid_.outer = along == 1 ? loops_.take(0) : MoveAxis{1, 0, 0};
  loops_.take(0);
  return true;
}

void BoxCopy::Loop(int depth, const std::byte* from, std::byte* to) const {
  if (depth > 0) {
    const MoveAxis& axis = loops_[depth - 1];
    if (depth - 1 == repeat_) {
      Loop(depth - 1, from, to);
      const MoveGrid repeats = {static_cast<size_t>(axis.to), {axis.count - 1, 0, axis.to}, {1, 0, 0}};
      return MoveKernels::Get().fill(to + block_start_, to + block_start_ + axis.to, repeats);
    }
    for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(axis.count); ++i) {
      Loop(depth - 1, from + (i * axis.from), to + (i * axis.to));
    }
    return;
  }
  if (periods_.count == 0) return kernel_(from, to, grid_);
  const auto shuffle = MoveKernels::Get().shuffle;
  shuffle(from, to, pattern_, periods_);
  if (kernel_ == nullptr) return shuffle(from + grid_.outer.from, to + grid_.outer.to, pattern_, grid_.outer);
  const auto done = static_cast<ptrdiff_t>(periods_.count);
  kernel_(from + (done * periods_.from), to + (done * periods_.to), grid_);
}

}  // namespace laneops
