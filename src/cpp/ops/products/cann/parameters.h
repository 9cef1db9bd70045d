// The codes, scales and offsets of CANN's quantized products.
#pragma once

#include "ops/products/cann/sequence.h"
#include "ops/products/product_shape.h"
#include "runtime/check.h"

namespace laneops::products {

// Words from TransQuantParam.
inline constexpr DTypeSet kPackedScales = {kUint64, kInt64};

// The codes of a matrix operand of rank 2 to 6. An int32 holds eight int4, and a float32 eight float4_e2m1, along
// whichever of the last two axes is dense.
View CheckCodes(Check& check, const Operand& codes);

// Checks a tensor with an element for each of `n` columns, or one for all, and gives it as a vector of `n`.
View CheckPerColumn(Check& check, const Operand& operand, int64_t n);

// Packed scales as the float32 numbers in their low halves. Any others are themselves.
View ScalesIn(const View& scales);

// Gives a factor [..., k, n] scales of shape [n], or [groups, n] for groups of `group` rows, in every matrix.
void ScaleColumns(Factor& factor, const View& scales, const View* zero_points, int64_t group);

// Adds a step for x * scale, into `out`.
void AddScaling(Sequence& sequence, const Placed& x, const Placed& scale, const Placed& out, int threads);
// Adds steps for x * scale + offset, rounded to int8. Without an offset, packed scales bring their own.
void AddRequantizing(Sequence& sequence, const Placed& x, const Placed& scale, Placed offset, const Placed& out,
                     int threads);
// Adds a step that turns offsets, which are added to codes, into zero points, which are subtracted.
Placed AddZeroPoints(Sequence& sequence, const Placed& offsets, int threads);

}  // namespace laneops::products
