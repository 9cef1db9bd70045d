// A checked product, in the one form that its plans work from.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/arithmetic.h"
#include "core/view.h"
#include "ops/quantization/blocks.h"
#include "runtime/plan.h"

namespace laneops::products {

// The slots of a product's operands.
enum Slot : uint8_t { kA, kAScales, kAZeroPoints, kB, kBScales, kBZeroPoints, kBias, kOut, kSlotCount };

inline constexpr DTypeSet kIntegerCodes = {kInt8, kUint8, kInt4, kUint4, kBit};

// A view of a product has the batch axes and then a matrix. One of rank 0 is absent.
inline bool IsPresent(const View& view) { return view.rank() > 0; }
// Swaps the last two axes.
void TransposeMatrices(View& view);

// The last two of a shape, strides or a block.
struct Pair {
  LANEOPS_ONE_COPY static Pair Of(const Dims& dims) { return {dims[dims.size() - 2], dims.back()}; }
  Pair SwappedIf(bool swaps) const { return swaps ? Pair{columns, rows} : *this; }

  int64_t rows;
  int64_t columns;
};

// One side of a product: matrices whose lines each meet every line of the other side.
struct Factor {
  // Of a shape, strides or a block: first across the lines, then along them.
  LANEOPS_ONE_COPY Pair ByLines(const Dims& dims) const { return Pair::Of(dims).SwappedIf(lines_are_columns); }
  size_t lines() const { return static_cast<size_t>(ByLines(values.shape).rows); }
  size_t depth() const { return static_cast<size_t>(ByLines(values.shape).columns); }

  bool is_scaled() const { return IsPresent(scales); }
  bool has_zero_points() const { return IsPresent(zero_points); }
  bool has_integer_codes() const { return kIntegerCodes.Has(values.dtype); }
  // Whether one scale, or none, serves a whole line.
  bool is_uniform() const { return ByLines(block).columns >= ByLines(values.shape).columns; }
  // The largest power of two, up to `limit`, at whose multiples alone a line changes its scale.
  size_t SegmentUpTo(size_t limit) const;

  std::array<View*, 3> views() { return {&values, &scales, &zero_points}; }
  void Scale(const BlockScaling& scaling);
  // The same lines, with the last two axes swapped.
  void Transpose();

  Slot slot;  // of the values, which the scales and the zero points follow
  View values;
  View scales;  // these two have an element for each block
  View zero_points;
  Dims block;
  bool lines_are_columns;
};

// The first elements of one matrix of a factor.
struct FactorOrigins {
  const std::byte* values;
  const std::byte* scales;
  const std::byte* zero_points;
};

// out = a b + bias. Every view has the same rank, and a stride of 0 along an axis that it is broadcast along.
struct Product {
  size_t m() const { return a.lines(); }
  size_t n() const { return b.lines(); }
  size_t k() const { return a.depth(); }
  int batch_rank() const { return out.rank() - 2; }

  // Where b is one matrix, joins the last batch axes to the rows of a, as far as the strides allow.
  void FoldBatchIntoRows();
  // The transposed product, in which a and b change places.
  Product Transposed() const;

  Factor a;
  Factor b;
  View bias;
  View out;
  DType dtype;  // that the sums are in: int32, or one that Gemm takes
};

// Picks the plan that suits the operands. `out` is not empty.
PlanPtr PlanProduct(const Product& product, int threads);

// With more rows than this, their number does not change a row's bits. The same holds for columns that outnumber rows.
inline constexpr int64_t kFewLines = 64;

}  // namespace laneops::products
