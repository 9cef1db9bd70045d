// Products with integer codes, which are never dequantized in memory.
//
// A segment is a stretch of a line that has one scale. Its length is a power of two, and at least kLeastSegment.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "loops/gemm/gemm_kernels.h"

namespace laneops {

// In WebAssembly, tiles are too little quicker than dot products to be worth their download.
#ifdef __wasm__
inline constexpr bool kHasCodeTiles = false;
#else
inline constexpr bool kHasCodeTiles = true;
#endif

inline constexpr size_t kLeastSegment = 32;
// The longest rows that a query meets at once.
inline constexpr size_t kDotDepth = 8192;

// Where a row of int32 or float32 results goes.
struct ResultRow {
  std::byte* data;
  ptrdiff_t stride;
  bool is_float;
  bool accumulates;
};

// Rows of codes that a query meets where they lie.
struct CodeRows {
  DType dtype;
  DenseRows codes;
  size_t count;
  size_t depth;
  // Float32 as [row][segment], at any alignment. There may be no zero points.
  const std::byte* scales;
  const std::byte* zero_points;
  size_t segment;
};

// A query, padded with zeros to a multiple of CodeKernels::kQueryMultiple.
struct Query {
  DType dtype;  // float32, int8, uint8 or bit
  const std::byte* values;
  size_t depth;
  // For dot products that are scaled as they go: a float32 for each kLeastSegment codes. Else null.
  const std::byte* scales;
};

// The ways in which a query meets rows of codes.
enum class DotKind : uint8_t {
  kFloats,  // a float query, and 8-bit or 4-bit codes
  kScaled,  // an integer query, and 8-bit or 4-bit integers
  kExact,   // the same, without scales or zero points, to int32
  kBits,    // bits on both sides, to int32
};

// How a tile sees the codes of one side: as bytes or as int16, with `offset` added.
struct TileFormat {
  bool has_bytes;
  bool is_unsigned;  // before the offset
  int offset;
};

// What one segment of a row of a brings to its products, besides its codes.
struct SegmentTerms {
  int32_t start;  // of the sums: undoes the offset of b
  float scale;
  float zero_point;
  float sum;  // of the codes less the zero point
};

// c = a b or c += a b for converted codes. Those of b are in panels of words, as in Gemm.
struct CodeTiles {
  bool has_bytes;
  size_t rows;
  size_t columns;
  size_t words;  // of a line
  size_t segment_words;
  DenseRows a;
  DenseRows b;
  const SegmentTerms* terms;  // [segment][CodeKernels::kTileRowMultiple]
  // These are [segment][pitch], for the columns.
  const int32_t* sums;       // of their codes; read if the codes of a have an offset, or there are zero points
  const float* scales;       // null for results in int32, which have one segment
  const float* zero_points;  // null if neither side has any
  size_t pitch;
  bool a_has_offset;
  ResultRow c;  // the first row
  ptrdiff_t c_row_stride;
};

struct CodeKernels {
  static const CodeKernels& Get();

  static constexpr size_t kQueryMultiple = 512;
  // Bytes of a prepared query, for each element of the padded one, at most.
  static constexpr size_t kPreparedSize = 6;

  // Rows of a, in one call of `tiles`, at most. Its buffers have room for this many.
  static constexpr size_t kTileRowMultiple = 24;

  // Lines of codes are read in whole multiples of this.
  size_t step_bytes;
  size_t panel_columns;
  // Float queries that can meet the codes together.
  size_t query_group;
  // For more queries than these, it pays to decode or pack the codes.
  size_t most_float_queries;
  size_t most_integer_queries;
  // The widest codes of b, in bits, that signed bytes can be multiplied with. Others need int16.
  int byte_product_bits;

  // Lays a query out, at an aligned address, for rows of `codes`. If 4-bit codes meet bytes, it is signed.
  void (*prepare)(DotKind kind, const Query& query, DType codes, std::byte* prepared);
  // Takes one query, or a group, and gives aligned results as [query][row].
  void (*dots)(DotKind kind, const CodeRows& rows, DenseRows prepared, size_t queries, void* results);
  // Turns int32 results into float32 ones, each times its own of `scales` and times `factor`.
  void (*scale)(void* results, size_t count, const std::byte* scales, float factor);
  void (*store)(const void* results, size_t count, const ResultRow& row);

  // Converts a line of int8 or uint8 for the tiles, and pads it with zeros to whole words, within whole steps. Unless
  // `sums` is null, it gets the sum of each segment's codes, `sum_pitch` apart.
  void (*convert)(const std::byte* line, size_t depth, TileFormat format, std::byte* to, size_t segment, int32_t* sums,
                  size_t sum_pitch);
  void (*tiles)(const CodeTiles& tiles);
};

}  // namespace laneops
