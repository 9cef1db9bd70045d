// Chooses the runs of a map, along which a kernel takes broadcast inputs as they are.
#pragma once

#include "loops/nest.h"
#include "simd/map_kernel.h"

namespace laneops {

struct MapRuns {
  bool is_constant(int input) const { return Contains(constants, input); }
  bool is_repeated(int input) const { return Contains(repeated, input); }
  // The axes along which the kernel needs an input's elements. If it is broadcast along one, it is spread out.
  AxisSet AxesOf(int input) const { return (is_constant(input) ? 0 : axes) | (is_repeated(input) ? 0 : ~axes); }

  AxisSet axes = kAllAxes;  // the inner ones, which make up a run
  InputSet constants = 0;   // the same along a run
  InputSet repeated = 0;    // the same from run to run
};

// The kernel's inputs are the first operands of `nest`.
MapRuns ChooseRuns(const Nest& nest, const MapKernel& kernel);

}  // namespace laneops
