// A strided copy of one cache-sized box, by the kernel that suits its strides.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/inline_vector.h"
#include "core/view.h"
#include "simd/move_kernels.h"

namespace laneops {

// Loops add axes to those of a tensor: the two parts of a complex number, or the blocks of each axis.
inline constexpr int kMaxAxes = 2 * kMaxRank;

using MoveAxes = InlineVector<MoveAxis, kMaxAxes>;

inline size_t& ExtentOf(MoveAxis& axis) { return axis.count; }
inline ptrdiff_t& StrideOf(MoveAxis& axis, int end) { return end == 0 ? axis.from : axis.to; }

class BoxCopy {
 public:
  // The axes may come in any order. No two elements have the same destination. With `streams`, long runs are
  // written past the caches.
  BoxCopy(size_t element_size, const MoveAxes& axes, bool streams);

  void operator()(const std::byte* from, std::byte* to) const {
    Loop(loops_.size(), from + starts_[kFrom], to + starts_[kTo]);
  }

 private:
  enum End : uint8_t { kFrom, kTo, kEnds };

  int FindRepeat() const;
  void ChooseKernel(bool streams);
  MoveAxis TakeLongLoop();
  bool TryFill(size_t least_row_size);
  bool TryTranspose();
  bool TryChannels();
  bool TryShuffle();
  bool TryShuffleWithGaps();
  void Loop(int depth, const std::byte* from, std::byte* to) const;

  ptrdiff_t starts_[kEnds] = {};
  MoveAxes loops_;  // those around the kernel, innermost first
  // The loop, if any, that makes one block of the destination and then copies that. The block starts `block_start_`
  // bytes from where the kernel is pointed.
  int repeat_ = -1;
  ptrdiff_t block_start_ = 0;
  MoveGrid grid_;
  MoveKernels::GridKernel kernel_ = nullptr;
  // `pattern_` is first shuffled over these, if there are any. The kernel does the rest; without one, the pattern is
  // shuffled once more at grid_.outer.
  MoveAxis periods_ = {0, 0, 0};
  ShufflePattern pattern_;
};

}  // namespace laneops
