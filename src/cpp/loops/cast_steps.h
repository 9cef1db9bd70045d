// Casts go through hub dtypes, so code grows with the dtypes and not with their pairs.
#pragma once

#include "core/dtype.h"
#include "simd/map_kernel.h"

namespace laneops {

struct CastStep {
  MapKernel kernel;  // missing if there is no such cast
  DType result;
};

// Whether a cast leaves the bits as they are, and so needs no step.
bool CastKeepsBits(DType from, DType to);

// The first step of any other cast. Every step but the last is exact, or rounds to odd.
CastStep FirstCastStep(DType from, DType to);

}  // namespace laneops
