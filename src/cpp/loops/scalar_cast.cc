#include "loops/scalar_cast.h"

#include "loops/transfer.h"
#include "runtime/plan.h"

namespace laneops {

Scalar CastScalar(const Scalar& scalar, DType to) {
  if (scalar.dtype == to) return scalar;
  alignas(kWorkspaceAlignment) std::byte scratch[kTransferScratch];
  Scalar result = {.dtype = to};
  Transfer({.dtype = scalar.dtype}, scalar.bytes(), {.dtype = to}, reinterpret_cast<std::byte*>(result.words), scratch);
  return result;
}

}  // namespace laneops
