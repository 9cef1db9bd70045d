// A strided copy of one cache-sized box, by the kernel that suits its strides.
#pragma once

#include <cstddef>

#include "core/inline_vector.h"
#include "core/view.h"
#include "simd/move_kernels.h"

namespace laneops {

// One more than a tensor has, for the two parts of a complex number.
inline constexpr int kMaxAxes = kMaxRank + 1;

using MoveAxes = InlineVector<MoveAxis, kMaxAxes>;

class BoxCopy {
 public:
  // The axes may come in any order. No two elements have the same destination. With `streams`, long runs are
  // written past the caches.
  BoxCopy(size_t element_size, const MoveAxes& axes, bool streams);

  void operator()(const std::byte* from, std::byte* to) const {
    Loop(loops_.size(), from + from_start_, to + to_start_);
  }

 private:
  void Arrange(const MoveAxes& axes);
  void Reverse(MoveAxis& axis);
  int FindRepeat() const;
  void ChooseKernel(bool streams);
  MoveAxis TakeLongLoop();
  bool TryFill(size_t least_row_size);
  bool TryTranspose();
  bool TryChannels();
  bool TryShuffle();
  void Loop(int depth, const std::byte* from, std::byte* to) const;

  ptrdiff_t from_start_ = 0;
  ptrdiff_t to_start_ = 0;
  MoveAxes loops_;  // those around the kernel, innermost first
  // The loop, if any, that makes one block of the destination and then copies that. The block starts `block_start_`
  // bytes from where the kernel is pointed.
  int repeat_ = -1;
  ptrdiff_t block_start_ = 0;
  MoveGrid grid_;
  // Without a kernel, `pattern_` is shuffled over the periods in grid_.inner, and then once more at grid_.outer.
  MoveKernels::GridKernel kernel_ = nullptr;
  ShufflePattern pattern_;
};

}  // namespace laneops
