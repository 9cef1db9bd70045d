#include "loops/map/scaled_map.h"

#include <algorithm>

#include "loops/map/map.h"

namespace laneops {

PlanPtr PlanScaledMap(const View& x, const ScaleViews& views, const Steps& steps, const View& out, int threads) {
  const MapKernel& kernel = *std::ranges::find(steps, 3, &MapKernel::input_count);
  const bool quantizes = &kernel + 1 == steps.end();
  const MapOperand inputs[] = {MapOperand::ReadAs(0, x, kernel.in_sizes[0] == 1 ? x.dtype : kFloat32),
                               MapOperand::ReadAs(1, views.scales, kFloat32),
                               views.zero_points ? MapOperand::ReadAs(2, *views.zero_points, kFloat32)
                                                 : MapOperand::Literal(kFloat32, views.default_zero_point)};
  return PlanMap(inputs, kernel, MapOperand::WrittenFrom(3, out, quantizes ? out.dtype : kFloat32), threads);
}

}  // namespace laneops
