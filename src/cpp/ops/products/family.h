// Products of matrices, plain or compressed.
#pragma once

#include "ops/products/product.h"
#include "runtime/op_def.h"

namespace laneops {

// Its tensors are in the order of products::Slot, and its attributes in this one.
extern const OpDef kMatmul;

namespace products {

enum MatmulAttr : uint8_t { kTransposeB, kABlockSize, kBBlockSize, kResultDType };

inline constexpr DTypeSet kResultDTypes = kFloats | kComplexes | DTypeSet{kInt32, kInt64};

}  // namespace products
}  // namespace laneops
