#pragma once

#include "core/scalar.h"

namespace laneops {

// Converts as the cast operator does. Both dtypes are members of kPlainDTypes.
Scalar CastScalar(const Scalar& scalar, DType to);

}  // namespace laneops
