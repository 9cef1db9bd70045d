#include "operators/samples.h"

#include <cmath>
#include <cstring>

namespace laneops::test {

Tensor EveryCode(aclDataType dtype) {
  const Tensor codes = Tensor::Of(dtype, {int64_t{1} << (8 * SizeOf(dtype))});
  for (int64_t code = 0; code < codes.count(); ++code) std::memcpy(codes.At(code), &code, SizeOf(dtype));
  return codes;
}

std::vector<Real> TiesOf(aclDataType dtype) {
  std::vector<Real> ties;
  if (Contains(kNarrowFloats, dtype)) {
    const std::vector<Real>& magnitudes = MagnitudesOf(dtype);
    for (size_t i = 1; i < magnitudes.size(); ++i) ties.push_back((magnitudes[i - 1] + magnitudes[i]) / 2);
    return ties;
  }
  const auto spacing_at = [&](Real value) { return IsInteger(dtype) ? 1 : UlpAt(dtype, value); };
  for (int i = 0; i <= 256; ++i) ties.push_back((i + 0.5) * spacing_at(0));
  for (Real power = 256 * spacing_at(0); power <= 2 * LargestFinite(dtype); power *= 2) {
    for (const Real steps : {0.5, 1.5}) {
      ties.push_back(power - steps * spacing_at(power / 2));
      ties.push_back(power + steps * spacing_at(power));
    }
  }
  return ties;
}

Tensor Around(const std::vector<Real>& points, aclDataType dtype, int reach) {
  const Tensor samples = Tensor::Of(dtype, {std::ssize(points) * 2 * (2 * reach + 1)});
  int64_t count = 0;
  for (const Real point : points) {
    for (const Real value : {point, -point}) {
      uint64_t centre = 0;
      Encode(dtype, value, reinterpret_cast<std::byte*>(&centre));
      for (int step = -reach; step <= reach; ++step) {
        const uint64_t bits = centre + step;
        std::memcpy(samples.At(count++), &bits, SizeOf(dtype));
      }
    }
  }
  return samples;
}

}  // namespace laneops::test
