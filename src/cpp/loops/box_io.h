// Moves a box between a tensor of any strides and dtype, packed ones too, and a dense row-major buffer.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/view.h"
#include "loops/boxes.h"
#include "loops/steps.h"
#include "runtime/plan.h"

namespace laneops {

inline constexpr DTypeSet kNibbleIntegers = {kInt4, kUint4};

// The dtype of whole bytes that the codes of a packed dtype are read as, exactly. Any other dtype is its own.
DType UnpackedOf(DType dtype);

// What reading and writing share. Each reserves its part of a scratch memory, for boxes of up to `max_count` elements.
class BoxIo {
 protected:
  class Stages;

  BoxIo(const View& view, const Steps& steps, int64_t max_count, WorkspaceLayout& scratch);

  View bytes_;
  int64_t per_byte_;
  Steps steps_;
  MapKernel packing_ = {};
  int64_t buffers_[2];
};

class BoxReader : BoxIo {
 public:
  BoxReader(const View& view, DType to, int64_t max_count, WorkspaceLayout& scratch);

  // Returns where the elements are: in the scratch memory, or in the tensor if they lie there as they should.
  const std::byte* Read(const std::byte* origin, const Box& box, std::byte* scratch) const;
};

class BoxWriter : BoxIo {
 public:
  // The values go through `steps`, and are then cast. As an element of steps, a packed dtype is one code in each byte,
  // and 4-bit integers may still be out of range: they saturate.
  BoxWriter(const View& view, const Steps& steps, int64_t max_count, WorkspaceLayout& scratch);

  // The best place to make the values: the tensor itself, if they need no more work.
  std::byte* Target(std::byte* origin, const Box& box, std::byte* scratch) const;
  // A box of a packed tensor starts on a byte, and ends on one or with its rows.
  void Write(const std::byte* values, std::byte* origin, const Box& box, std::byte* scratch) const;
};

}  // namespace laneops
