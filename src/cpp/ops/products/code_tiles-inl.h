// Many lines of integer codes against many, on the register tile of Gemm.
#if defined(LANEOPS_OPS_PRODUCTS_CODE_TILES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_PRODUCTS_CODE_TILES_INL_H_
#undef LANEOPS_OPS_PRODUCTS_CODE_TILES_INL_H_
#else
#define LANEOPS_OPS_PRODUCTS_CODE_TILES_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/arithmetic.h"
#include "hwy/highway.h"
#include "loops/gemm/index_range.h"
#include "ops/products/code_basics-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::codes {

inline constexpr size_t kTileRows = kHas32Registers ? 6 : 4;
inline constexpr size_t kTileVectors = kHas32Registers ? 4 : 2;
inline constexpr size_t kPanelColumns = kTileVectors * kLanes;
static_assert(CodeKernels::kTileRowMultiple % kTileRows == 0);

template <size_t kStep = kVectorBytes>
void Convert(const std::byte* line, size_t depth, TileFormat format, std::byte* to, size_t segment, int32_t* sums,
             size_t sum_pitch) {
  if constexpr (kStep > kLeastSegment) {
    if (segment < kStep) return Convert<kLeastSegment>(line, depth, format, to, segment, sums, sum_pitch);
  }
  const hn::CappedTag<int8_t, kStep> d8;
  const hn::Repartition<int16_t, decltype(d8)> d16;
  const hn::Repartition<int32_t, decltype(d8)> d32;

  const auto offset = hn::Set(d8, static_cast<int8_t>(format.offset));
  const auto extension = hn::Set(d16, format.is_unsigned ? 0xFF : -1);
  const auto ones = Constant(d16, 1);
  for (size_t first = 0; first < depth; first += segment) {
    auto sum = hn::Zero(d32);
    HWY_UNROLL(1)
    for (size_t i = first, end = std::min(first + segment, depth); i < end; i += kStep) {
      auto codes = ReadVector(d8, line + i);
      auto moved = codes + offset;
      if (i + kStep > end) {
        codes = hn::IfThenElseZero(hn::FirstN(d8, end - i), codes);
        moved = hn::IfThenElseZero(hn::FirstN(d8, end - i), moved);
      }
      if (format.has_bytes) WriteVector(moved, to + i);
      if (format.has_bytes && sums == nullptr) continue;
      const auto lower = hn::And(hn::PromoteLowerTo(d16, codes), extension);
      const auto upper = hn::And(hn::PromoteUpperTo(d16, codes), extension);
      sum += hn::WidenMulPairwiseAdd(d32, lower + upper, ones);
      if (format.has_bytes) continue;
      WriteVector(lower, to + (2 * i));
      WriteVector(upper, to + (2 * i) + kStep);
    }
    if (sums == nullptr) continue;
    *sums = hn::ReduceSum(d32, sum);
    sums += sum_pitch;
  }
}

// Segments whose sums are made before they are scaled. Apart, the two loops each fit in the registers.
inline constexpr size_t kSegmentGroup = 8;
using TileSums = int32_t[kTileRows][kPanelColumns];

// A tile, and some of its segments.
struct TilePlace {
  size_t row;
  size_t column;
  IndexRange segments;
};

template <bool kHasBytes>
void SumSegments(const CodeTiles& p, const TilePlace& at, TileSums* results) {
  const DWords d;
  const std::byte* a[kTileRows];
  for (size_t i = 0; i < kTileRows; ++i) a[i] = p.a.row(at.row + i);
  const auto* const panel = reinterpret_cast<const int32_t*>(p.b.row(at.column / kPanelColumns));
  for (size_t segment = at.segments.first; segment < at.segments.end(); ++segment, ++results) {
    const SegmentTerms* const terms = p.terms + (segment * CodeKernels::kTileRowMultiple) + at.row;
    const size_t word = segment * p.segment_words;
    Words sums[kTileRows][kTileVectors];
    ForEachSum(sums, [&](Words& sum, size_t i, size_t /*j*/) HWY_ATTR { sum = hn::Set(d, terms[i].start); });
    AccumulateTile<kPanelColumns, AddProducts<kHasBytes>>(
        d, sums, [&](size_t i, size_t k) { return Read<int32_t>(a[i] + (k * sizeof(int32_t))); }, panel, word,
        std::min(word + p.segment_words, p.words));
    ForEachSum(sums, [&](Words sum, size_t i, size_t j) HWY_ATTR { hn::Store(sum, d, &(*results)[i][j * kLanes]); });
  }
}

// Adds the segments of row `i` of a tile to its totals.
inline void ScaleSegments(const CodeTiles& p, const TilePlace& at, size_t i, const TileSums* sums, float* totals) {
  const DWords d;
  const DFloats df;
  const bool has_zero_points = p.zero_points != nullptr;
  Floats total[kTileVectors];
  for (size_t j = 0; j < kTileVectors; ++j)
    total[j] = at.segments.first == 0 ? hn::Zero(df) : hn::Load(df, totals + (j * kLanes));
  HWY_UNROLL(1)
  for (size_t segment = at.segments.first; segment < at.segments.end(); ++segment, ++sums) {
    const SegmentTerms& terms = p.terms[(segment * CodeKernels::kTileRowMultiple) + at.row + i];
    HWY_UNROLL(4)
    for (size_t j = 0; j < kTileVectors; ++j) {
      const size_t column = (segment * p.pitch) + at.column + (j * kLanes);
      Floats product = hn::ConvertTo(df, hn::Load(d, &(*sums)[i][j * kLanes]));
      if (has_zero_points) {
        product = Fnma(hn::Set(df, terms.zero_point), hn::ConvertTo(df, hn::Load(d, p.sums + column)), product);
        product = Fnma(hn::Set(df, terms.sum), hn::Load(df, p.zero_points + column), product);
      }
      total[j] = Fma(product * hn::Load(df, p.scales + column), hn::Set(df, terms.scale), total[j]);
    }
  }
  for (size_t j = 0; j < kTileVectors; ++j) hn::Store(total[j], df, totals + (j * kLanes));
}

// Undoes the -128 that unsigned bytes of a were given.
inline void RemoveOffset(const CodeTiles& p, const TilePlace& at, size_t i, TileSums* sums) {
  const DWords d;
  HWY_UNROLL(1)
  for (size_t segment = at.segments.first; segment < at.segments.end(); ++segment, ++sums) {
    for (size_t j = 0; j < kPanelColumns; j += kLanes) {
      const Words column_sums = hn::Load(d, p.sums + (segment * p.pitch) + at.column + j);
      hn::Store(hn::Load(d, &(*sums)[i][j]) + hn::ShiftLeft<7>(column_sums), d, &(*sums)[i][j]);
    }
  }
}

inline void Tiles(const CodeTiles& tiles) {
  const CodeTiles p = tiles;
  const auto sum_segments = p.has_bytes ? SumSegments<(kByteProductBits > 0)> : SumSegments<false>;
  const size_t segments = CeilDiv(p.words, p.segment_words);
  HWY_ALIGN TileSums sums[kSegmentGroup];
  HWY_ALIGN float totals[kTileRows][kPanelColumns];
  for (size_t row = 0; row < p.rows; row += kTileRows) {
    for (size_t column = 0; column < p.columns; column += kPanelColumns) {
      for (size_t first = 0; first < segments; first += kSegmentGroup) {
        const TilePlace at = {row, column, {first, std::min(kSegmentGroup, segments - first)}};
        sum_segments(tiles, at, sums);
        HWY_UNROLL(1)
        for (size_t i = 0; i < std::min(kTileRows, p.rows - row); ++i) {
          if (kByteProductBits > 0 && p.a_has_offset) RemoveOffset(p, at, i, sums);
          if (p.scales != nullptr) ScaleSegments(p, at, i, sums, totals[i]);
          if (at.segments.end() < segments) continue;
          ResultRow c = p.c;
          c.data += (static_cast<ptrdiff_t>(row + i) * p.c_row_stride) + (static_cast<ptrdiff_t>(column) * c.stride);
          StoreResults(p.scales != nullptr ? static_cast<const void*>(totals[i]) : sums[0][i],
                       std::min(kPanelColumns, p.columns - column), c);
        }
      }
    }
  }
}

}  // namespace laneops::HWY_NAMESPACE::codes
HWY_AFTER_NAMESPACE();

#endif
