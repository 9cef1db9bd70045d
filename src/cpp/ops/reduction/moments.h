// The means and the sums of squares of a group's rows, under variances and all the norms.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/reduce/reduction.h"
#include "loops/rows/spread_kernels.h"
#include "ops/reduction/moment_kernels.h"
#include "ops/reduction/sum_kernels.h"

namespace laneops {

// What to measure, as phase 1 knows it.
struct MomentMethod {
  MomentMethod(DType compute, int64_t length, bool centers, double floor = 0);

  const MomentKernels::OfType& kernels;
  const SumKernels::OfType& sums;
  const SpreadKernels::OfType& spread;
  size_t element_size;
  double length;  // of a row
  bool centers;   // whether the squares are taken about the mean
  double floor;   // what will be added to their mean
};

// Ordinary rows take a pass for the mean and one for the squares. A group is measured again only if a mean is large or
// the squares leave the range, and that never changes the bits of its other rows.
class Moments {
 public:
  // What a plan's Needs must have. Its first planes and spare(0) are used.
  static constexpr int kPlanes = 7;
  static constexpr int kSpareBuffers = 1;

  struct Elements {
    const std::byte* data;
    FoldBlock shape;
  };

  Moments(const MomentMethod& method, const Reduction::Group& group);

  const MomentPlanes& rows() const { return rows_; }
  // Two planes that are free once the rows are measured.
  FoldState free_planes() const { return group_.state(kSums); }
  // The elements of a block times their scales, plus their shifts.
  Elements Adjusted(const Reduction::Block& block) const;

 private:
  // The sums and the squares have two words.
  enum Plane : uint8_t { kScales, kShifts, kRests, kSums, kSquares = kSums + 2 };

  void Measure();
  void Sum(FoldKernel kernel, Plane plane);

  const MomentMethod& method_;
  const Reduction::Group& group_;
  MomentPlanes rows_;
  bool is_scaled_ = false;
  bool is_shifted_ = false;
  bool is_kept_ = false;  // whether spare(0) has the adjusted elements of the only block
};

}  // namespace laneops
