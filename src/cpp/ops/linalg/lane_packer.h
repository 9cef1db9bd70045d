// Moves matrices of any dtype and strides into the lane layout (kernels/linalg_kernels.h), and out again.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/arithmetic.h"
#include "loops/matrices.h"
#include "ops/linalg/kernels/linalg_kernels.h"

namespace laneops {

inline LaneMatrix InLanes(std::byte* data, int64_t rows, int64_t columns) {
  return {data, static_cast<size_t>(rows), static_cast<size_t>(columns)};
}

// Where groups of matrices lie in lanes, and the memory that it takes to get them there.
struct LaneGroups {
  std::byte* lanes;
  int64_t group_bytes;  // from one group to the next
  std::byte* staging;   // for dense copies of all the matrices, unless they are dense and of the packer's dtype
  std::byte* scratch;   // that of Copy
};

class LanePacker {
 public:
  explicit LanePacker(DType dtype) : kernels_(LinalgKernels::Get()[dtype].lanes), dtype_(dtype) {}

  const LaneKernels& kernels() const { return kernels_; }
  // Of one group.
  int64_t BytesFor(int64_t rows, int64_t columns) const {
    return rows * static_cast<int64_t>(LaneMatrix::Pitch(columns)) * kernels_.element_bytes;
  }

  // Sets the last group's other lanes to zero.
  void Pack(const Matrices& from, int64_t count, const LaneGroups& to) const;
  void Unpack(const LaneGroups& from, const Matrices& to, int64_t count) const;

 private:
  void UnpackCounts(const LaneGroups& from, const Matrices& to, int64_t count) const;
  void Transpose(const Matrices& dense, int64_t count, const LaneGroups& groups, bool packs) const;

  const LaneKernels& kernels_;
  DType dtype_;
};

}  // namespace laneops
