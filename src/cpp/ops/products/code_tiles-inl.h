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

#include "hwy/highway.h"
#include "ops/products/code_basics-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::codes {

inline constexpr size_t kTileRows = kHas32Registers ? 6 : 4;
inline constexpr size_t kTileVectors = kHas32Registers ? 4 : 2;
inline constexpr size_t kPanelColumns = kTileVectors * kLanes;
static_assert(CodeKernels::kTileRowMultiple % kTileRows == 0);

inline void Convert(const std::byte* line, size_t depth, TileFormat format, std::byte* to, size_t segment,
                    int32_t* sums, size_t sum_pitch) {
  const hn::CappedTag<int8_t, kLeastSegment> d8;
  const hn::Repartition<int16_t, decltype(d8)> d16;
  const hn::Repartition<int32_t, decltype(d8)> d32;
  constexpr size_t kStep = hn::MaxLanes(d8);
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

template <bool kHasBytes>
HWY_NOINLINE void Tile(const CodeTiles& p, size_t row, size_t column) {
  const DWords d;
  const DFloats df;
  HWY_ALIGN float totals[kTileRows][kPanelColumns];
  const std::byte* a[kTileRows];
  for (size_t i = 0; i < kTileRows; ++i) a[i] = p.a.row(row + i);
  const auto* const panel = reinterpret_cast<const int32_t*>(p.b.row(column / kPanelColumns));
  const SegmentTerms* terms = p.terms + row;
  for (size_t word = 0, at = column; word < p.words;
       word += p.segment_words, at += p.pitch, terms += CodeKernels::kTileRowMultiple) {
    Words sums[kTileRows][kTileVectors];
    ForEachSum(sums, [&](Words& sum, size_t i, size_t /*j*/) HWY_ATTR { sum = hn::Set(d, terms[i].start); });
    AccumulateTile<kPanelColumns, AddProducts<kHasBytes>>(
        d, sums, [&](size_t i, size_t k) { return Read<int32_t>(a[i] + (k * sizeof(int32_t))); }, panel, word,
        std::min(word + p.segment_words, p.words));
    const auto column_sums = [&](size_t j) HWY_ATTR { return hn::Load(d, p.sums + at + (j * kLanes)); };
    if (kHasBytes && p.a_has_offset) {
      ForEachSum(sums, [&](Words& sum, size_t /*i*/, size_t j) HWY_ATTR { sum += hn::ShiftLeft<7>(column_sums(j)); });
    }
    Floats products[kTileRows][kTileVectors];
    if (p.scales == nullptr) {
      ForEachSum(products,
                 [&](Floats& product, size_t i, size_t j) HWY_ATTR { product = hn::BitCast(df, sums[i][j]); });
    } else {
      ForEachSum(products,
                 [&](Floats& product, size_t i, size_t j) HWY_ATTR { product = hn::ConvertTo(df, sums[i][j]); });
      if (p.zero_points != nullptr) {
        ForEachSum(products, [&](Floats& product, size_t i, size_t j) HWY_ATTR {
          product = Fnma(hn::Set(df, terms[i].zero_point), hn::ConvertTo(df, column_sums(j)), product);
          product = Fnma(hn::Set(df, terms[i].sum), hn::Load(df, p.zero_points + at + (j * kLanes)), product);
        });
      }
      if (word == 0)
        ForEachSum(sums,
                   [&](Words, size_t i, size_t j) HWY_ATTR { hn::Store(hn::Zero(df), df, &totals[i][j * kLanes]); });
      ForEachSum(products, [&](Floats& product, size_t i, size_t j) HWY_ATTR {
        product = Fma(product * hn::Load(df, p.scales + at + (j * kLanes)), hn::Set(df, terms[i].scale),
                      hn::Load(df, &totals[i][j * kLanes]));
      });
    }
    ForEachSum(products,
               [&](Floats product, size_t i, size_t j) HWY_ATTR { hn::Store(product, df, &totals[i][j * kLanes]); });
  }
  ResultRow c = p.c;
  c.data += (static_cast<ptrdiff_t>(row) * p.c_row_stride) + (static_cast<ptrdiff_t>(column) * c.stride);
  for (size_t i = 0; i < std::min(kTileRows, p.rows - row); ++i, c.data += p.c_row_stride) {
    StoreResults(totals[i], std::min(kPanelColumns, p.columns - column), c);
  }
}

inline void Tiles(const CodeTiles& p) {
  for (size_t row = 0; row < p.rows; row += kTileRows) {
    for (size_t column = 0; column < p.columns; column += kPanelColumns) {
      p.has_bytes ? Tile<(kByteProductBits > 0)>(p, row, column) : Tile<false>(p, row, column);
    }
  }
}

}  // namespace laneops::HWY_NAMESPACE::codes
HWY_AFTER_NAMESPACE();

#endif
