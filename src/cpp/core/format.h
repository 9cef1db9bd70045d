// Memory formats. They are labels: no operator lays data out by them.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace laneops {

// The values are those of aclFormat, of which only the ones that an operator asks about are named.
enum class Format : int32_t { kNchw = 0, kNd = 2, kFractalNz = 29, kNcdhw = 30 };

// Whether the format is one of the NPU's blocked layouts.
constexpr bool IsPrivate(Format format) {
  for (const int32_t blocked : {3, 4, 12, 29, 32, 33, 50, 51, 52, 53, 54}) {
    if (static_cast<int32_t>(format) == blocked) return true;
  }
  return false;
}

}  // namespace laneops
