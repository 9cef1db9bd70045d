// Inputs that cover a dtype, or the places where its rounding changes.
#pragma once

#include <vector>

#include "support/tensor.h"

namespace laneops::test {

inline const DTypes kNarrowFloats = DTypes{ACL_FLOAT16, ACL_BF16} + kFloat8s;
inline const DTypes kNarrowDTypes = kNarrowFloats + DTypes{ACL_INT8, ACL_UINT8, ACL_INT16, ACL_UINT16, ACL_BOOL};

// Every bit pattern of one of kNarrowDTypes.
Tensor EveryCode(aclDataType dtype);

// The magnitudes halfway between neighbouring values of `dtype`, the one where it overflows included. A 16-bit or 8-bit
// float and an 8-bit integer have them all; a wider dtype has those at both ends of each binade.
std::vector<Real> TiesOf(aclDataType dtype);

// Each of `points` and its negation in the real `dtype`, with the `reach` bit patterns on either side.
Tensor Around(const std::vector<Real>& points, aclDataType dtype, int reach = 1);

}  // namespace laneops::test
