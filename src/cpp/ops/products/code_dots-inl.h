// One query against rows of codes, which are read once and decoded in registers. The query is put in the order in
// which the codes come out, so they need no shuffles.
#if defined(LANEOPS_OPS_PRODUCTS_CODE_DOTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_PRODUCTS_CODE_DOTS_INL_H_
#undef LANEOPS_OPS_PRODUCTS_CODE_DOTS_INL_H_
#else
#define LANEOPS_OPS_PRODUCTS_CODE_DOTS_INL_H_
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/arithmetic.h"
#include "hwy/highway.h"
#include "ops/products/code_basics-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::codes {

// Sums add(codes, number, step, total) over the steps of each row, kRows rows at a time. `number` is the offset of the
// step's scale and zero point.
template <size_t kRows, size_t kStepElements, int kBits, class D, class Add>
HWY_INLINE void SumSteps(D d, const CodeRows& rows, hn::TFromD<D> start, void* results, Add add) {
  constexpr size_t kStepBytes = kStepElements * kBits / 8;
  const size_t steps = CeilDiv(rows.depth, kStepElements);
  const int shift = std::countr_zero(rows.segment);
  const size_t pitch = (((rows.depth - 1) >> shift) + 1) * sizeof(float);
  const DenseRows codes = rows.codes;
  for (size_t first = 0, count = rows.count; first < count; first += kRows) {
    hn::Vec<D> totals[kRows];
    for (auto& total : totals) total = hn::Zero(d);
    HWY_UNROLL(1)
    for (size_t step = 0; step < steps; ++step) {
      const size_t number = ((step * kStepElements) >> shift) * sizeof(float);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kRows; ++i) {
        const size_t row = i == 0 ? first : std::min(first + i, count - 1);
        totals[i] = add(codes.row(row) + (step * kStepBytes), (row * pitch) + number, step, totals[i]);
      }
    }
    for (size_t i = 0; i < kRows; ++i)
      static_cast<hn::TFromD<D>*>(results)[first + i] = start + hn::ReduceSum(d, totals[i]);
  }
}

// Float queries. A step is kLeastSegment codes, and Decode calls put(i, floats) for each vector of it.

template <class T>
struct ByteCodes {
  static constexpr int kBits = 8;

  explicit ByteCodes(DType /*dtype*/) {}

  template <class Put>
  HWY_INLINE void Decode(const std::byte* codes, Put put) const {
    HWY_UNROLL(8)
    for (size_t i = 0; i < kLeastSegment / kLanes; ++i) {
      const auto bytes = ReadVector(hn::Rebind<T, DWords>(), codes + (i * kLanes));
      put(i, hn::ConvertTo(DFloats(), hn::PromoteTo(DWords(), bytes)));
    }
  }
};

// The bytes of the bfloat16 that each 4-bit code stands for.
struct NibbleTable {
  consteval explicit NibbleTable(std::array<float, 16> values) {
    for (size_t i = 0; i < values.size(); ++i) {
      low[i] = static_cast<uint8_t>(std::bit_cast<uint32_t>(values[i]) >> 16);
      high[i] = static_cast<uint8_t>(std::bit_cast<uint32_t>(values[i]) >> 24);
    }
  }

  uint8_t low[16] = {};
  uint8_t high[16] = {};
};

// Looks up the value of each code: as a float32 if a vector holds all 16, and else as the two bytes of a bfloat16.
class NibbleCodes {
 public:
  static constexpr int kBits = 4;

  // The element of a step that each lane gets, in the order of Decode.
  static constexpr auto kOrder = [] {
    std::array<uint8_t, kLeastSegment> order = {};
    for (size_t i = 0; i < order.size(); ++i) {
      const size_t half = kLanes == 8 ? i / 4 % 2 : i / 16;
      const size_t vector = i / kLanes % 4;
      const size_t byte = kLanes == 16 ? i % 16 : (vector / 2 * 8) + (i % 4 * 2) + (vector % 2);
      order[i] = static_cast<uint8_t>((2 * byte) + half);
    }
    return order;
  }();

  explicit NibbleCodes(DType dtype) {
    static constexpr NibbleTable kTables[] = {
        NibbleTable({0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1}),
        NibbleTable({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}),
        NibbleTable({0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6}),
        NibbleTable({0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 0, -0.25, -0.5, -0.75, -1, -1.25, -1.5, -1.75})};
    constexpr DType kDTypes[] = {kInt4, kUint4, kFloat4E2M1, kFloat4E1M2};
    const NibbleTable& table = kTables[std::ranges::find(kDTypes, dtype) - kDTypes];
    low_ = hn::LoadDup128(DBytes(), table.low);
    high_ = hn::LoadDup128(DBytes(), table.high);
    if constexpr (kLanes == 16) {
      const hn::Rebind<uint8_t, DWords> d8;
      const auto part = [&](const uint8_t* bytes) HWY_ATTR { return hn::PromoteTo(DWords(), hn::LoadU(d8, bytes)); };
      floats_ = hn::BitCast(DFloats(), hn::Or(hn::ShiftLeft<24>(part(table.high)), hn::ShiftLeft<16>(part(table.low))));
    }
  }

  template <class Put>
  HWY_INLINE void Decode(const std::byte* codes, Put put) const {
    const DFloats df;
#if HWY_MAX_BYTES == 64
    // The lookup ignores all but the low 4 bits.
    const Words bytes = hn::PromoteTo(DWords(), ReadVector(hn::Full128<uint8_t>(), codes));
    put(0, hn::TableLookupLanes(floats_, hn::Indices512<float>{bytes.raw}));
    put(1, hn::TableLookupLanes(floats_, hn::IndicesFromVec(df, hn::ShiftRight<4>(bytes))));
#else
    const DBytes d8;
    const auto lower = hn::LoadDup128(d8, reinterpret_cast<const uint8_t*>(codes));
    const auto upper = hn::BitCast(d8, hn::ShiftRight<4>(hn::BitCast(hn::RebindToUnsigned<DWords>(), lower)));
    const auto put_four = [&](size_t first, hn::Vec<DBytes> bytes) HWY_ATTR {
      const auto low = LookUp(low_, hn::And(bytes, nibble_));
      const auto high = LookUp(high_, hn::And(bytes, nibble_));
      for (const auto halves : {hn::InterleaveLower(d8, low, high), hn::InterleaveUpper(d8, low, high)}) {
        put(first++, hn::BitCast(df, hn::ShiftLeft<16>(hn::BitCast(DWords(), halves))));
        put(first++, hn::BitCast(df, hn::And(hn::BitCast(DWords(), halves), upper_half_)));
      }
    };
    if constexpr (kLanes == 8) {
      put_four(0, hn::ConcatUpperLower(d8, upper, lower));
    } else {
      put_four(0, lower);
      put_four(4, upper);
    }
#endif
  }

 private:
  // Highway's lookup spends an instruction on indices out of range, which relaxed SIMD can save.
  static HWY_INLINE hn::Vec<DBytes> LookUp(hn::Vec<DBytes> table, hn::Vec<DBytes> indices) {
#ifdef __wasm_relaxed_simd__
    return {wasm_i8x16_relaxed_swizzle(table.raw, indices.raw)};
#else
    return hn::TableLookupBytes(table, indices);
#endif
  }

  hn::Vec<DBytes> low_;
  hn::Vec<DBytes> high_;
  Floats floats_;
  hn::Vec<DBytes> nibble_ = Constant(DBytes(), 0x0F);
  Words upper_half_ = Constant(DWords(), -0x10000);
};

inline void PrepareFloats(const Query& query, int bits, std::byte* prepared) {
  const size_t depth = RoundUp(query.depth, kLeastSegment);
  if (bits == 8) {
    std::memcpy(prepared, query.values, depth * sizeof(float));
    return;
  }
  const std::byte* const values = query.values;
  for (size_t first = 0; first < depth; first += kLeastSegment) {
    HWY_UNROLL(4)
    for (const size_t element : NibbleCodes::kOrder) {
      Write(Read<float>(values + ((first + element) * sizeof(float))), prepared);
      prepared += sizeof(float);
    }
  }
}

template <class Codes, bool kHasZeroPoints>
void FloatDots(const CodeRows& rows, const std::byte* query, void* results) {
  const DFloats d;
  // Wide vectors have few in a step, so they hide the latency of a row's total behind other rows.
  constexpr size_t kRows = kLanes / 4;
  constexpr size_t kChains = kLanes == 4 ? 2 : 1;
  const Codes decoder(rows.dtype);
  const std::byte* const scales = rows.scales;
  const std::byte* const zero_points = rows.zero_points;
  SumSteps<kRows, kLeastSegment, Codes::kBits>(
      d, rows, 0, results, [&](const std::byte* codes, size_t number, size_t step, Floats total) HWY_ATTR {
        const auto* const values = reinterpret_cast<const float*>(query) + (step * kLeastSegment);
        Floats sums[kChains];
        decoder.Decode(codes, [&](size_t i, Floats code) HWY_ATTR {
          if constexpr (kHasZeroPoints) code -= hn::Set(d, Read<float>(zero_points + number));
          const Floats value = hn::Load(d, values + (i * kLanes));
          sums[i % kChains] = i < kChains ? code * value : Fma(code, value, sums[i % kChains]);
        });
        return Fma(kChains == 1 ? sums[0] : sums[0] + sums[kChains - 1], hn::Set(d, Read<float>(scales + number)),
                   total);
      });
}

using Indices = decltype(hn::IndicesFromVec(DFloats(), Words()));

// Integer queries. A step is a vector of codes, which are made unsigned and split into planes of bytes or of int16.
template <int kBits>
struct IntegerSteps {
  static constexpr bool kHasBytes = kBits == 4 && kByteProductBits >= 4;
  static constexpr size_t kPlanes = (kHasBytes ? 8 : 16) / kBits;
  static constexpr size_t kElements = kVectorBytes * 8 / kBits;
  static constexpr size_t kRows = kHas32Registers ? 4 : 2;

  // A prepared query is a vector that starts with what exact sums start at, and then one of these for each step.
  struct Scaled {
    Words planes[kPlanes];
    Words start;  // undoes the offset of the codes
    Floats sums;
    Floats scales;
  };
  struct Exact {
    Words planes[kPlanes];
  };
  static_assert(sizeof(Scaled) + (kVectorBytes * kElements / CodeKernels::kQueryMultiple) <=
                CodeKernels::kPreparedSize * kElements);

  static int OffsetOf(DType codes) { return IsSigned(codes) ? 1 << (kBits - 1) : 0; }
  static HWY_INLINE Words InEachPart(int value) {
    return Constant(DWords(), value * (kHasBytes ? 0x01010101 : 0x00010001));
  }

  static HWY_INLINE void Split(const std::byte* values, bool is_signed, Words (&planes)[kPlanes]) {
    const DBytes d8;
    hn::Vec<DBytes> bytes[2] = {ReadVector(d8, values)};
    if constexpr (kBits == 4) {
      const auto next = ReadVector(d8, values + kVectorBytes);
      bytes[1] = hn::ConcatOdd(d8, next, bytes[0]);
      bytes[0] = hn::ConcatEven(d8, next, bytes[0]);
    }
    for (size_t i = 0; i < kPlanes; ++i) {
      const auto pairs = hn::BitCast(DShorts(), bytes[i % (8 / kBits)]);
      const auto shorts = hn::ShiftRight<8>(i < kPlanes / 2 ? hn::ShiftLeft<8>(pairs) : pairs);
      planes[i] = hn::BitCast(DWords(), kHasBytes ? pairs : hn::And(shorts, hn::Set(DShorts(), is_signed ? -1 : 0xFF)));
    }
  }

  // Gives each lane of a step the number of its segment. `count` of them may be read.
  static HWY_INLINE Floats Spread(const std::byte* numbers, size_t count, Indices indices) {
    const DFloats d;
    if constexpr (kElements <= kLeastSegment) return hn::Set(d, Read<float>(numbers));
    return hn::TableLookupLanes(hn::LoadN(d, reinterpret_cast<const float*>(numbers), count), indices);
  }
  static HWY_INLINE Indices SegmentsOfLanes(size_t segment) {
    const Words elements = hn::Iota(DWords(), 0) * hn::Set(DWords(), 32 / kBits);
    return hn::IndicesFromVec(DFloats(), hn::ShiftRightSame(elements, std::countr_zero(segment)));
  }

  static void Prepare(const Query& query, DType codes, std::byte* prepared) {
    const DWords d;
    const Words offset = hn::Set(d, -OffsetOf(codes));
    const auto indices = SegmentsOfLanes(kLeastSegment);
    Words total = hn::Zero(d);
    std::byte* to = prepared + kVectorBytes;
    for (size_t first = 0; first < query.depth; first += kElements) {
      Scaled& step = *reinterpret_cast<Scaled*>(to);
      Split(query.values + first, query.dtype == kInt8, step.planes);
      Words sums = hn::Zero(d);
      for (const Words plane : step.planes) sums = AddProducts<kHasBytes>()(plane, InEachPart(1), sums);
      total += sums;
      to += query.scales == nullptr ? sizeof(Exact) : sizeof(Scaled);
      if (query.scales == nullptr) continue;
      step.start = sums * offset;
      step.sums = hn::ConvertTo(DFloats(), sums);
      step.scales = Spread(query.scales + (first / kLeastSegment * sizeof(float)),
                           CeilDiv(query.depth - first, kLeastSegment), indices);
    }
    Write(hn::ReduceSum(d, total * offset), prepared);
  }

  explicit IntegerSteps(DType codes)
      : flip_(hn::BitCast(DWords(), hn::Set(DBytes(), OffsetOf(codes) * (kBits == 4 ? 0x11 : 1)))) {}

  HWY_INLINE Words Add(const std::byte* from, const Words (&planes)[kPlanes], Words sum) const {
    const hn::RebindToUnsigned<std::conditional_t<kHasBytes, DWords, DShorts>> d;
    const auto codes = hn::BitCast(d, hn::Xor(ReadVector(DWords(), from), flip_));
    HWY_UNROLL(4)
    for (size_t i = 0; i < kPlanes; ++i) {
      const Words shifted =
          hn::BitCast(DWords(), i == 0 ? codes : hn::ShiftRightSame(codes, static_cast<int>(i) * kBits));
      sum =
          AddProducts<kHasBytes>()(planes[i], !kHasBytes && i == kPlanes - 1 ? shifted : hn::And(shifted, mask_), sum);
    }
    return sum;
  }

  static void ExactDots(const CodeRows& rows, const std::byte* query, void* results) {
    const IntegerSteps products(rows.dtype);
    const auto* const steps = reinterpret_cast<const Exact*>(query + kVectorBytes);
    SumSteps<4, kElements, kBits>(DWords(), rows, Read<int32_t>(query), results,
                                  [&](const std::byte* codes, size_t /*number*/, size_t step, Words total)
                                      HWY_ATTR { return products.Add(codes, steps[step].planes, total); });
  }

  template <bool kHasZeroPoints>
  static void ScaledDots(const CodeRows& rows, const std::byte* query, void* results) {
    const DFloats d;
    const IntegerSteps products(rows.dtype);
    const auto* const steps = reinterpret_cast<const Scaled*>(query + kVectorBytes);
    const auto indices = SegmentsOfLanes(rows.segment);
    const std::byte* const scales = rows.scales;
    const std::byte* const zero_points = rows.zero_points;
    const size_t depth = rows.depth;
    const int shift = std::countr_zero(rows.segment);
    SumSteps<kRows, kElements, kBits>(
        d, rows, 0, results, [&](const std::byte* codes, size_t number, size_t index, Floats total) HWY_ATTR {
          const Scaled& step = steps[index];
          const size_t count = ((std::min(depth - (index * kElements), kElements) - 1) >> shift) + 1;
          Floats sum = hn::ConvertTo(d, products.Add(codes, step.planes, step.start));
          if constexpr (kHasZeroPoints) sum = Fnma(Spread(zero_points + number, count, indices), step.sums, sum);
          return Fma(sum * step.scales, Spread(scales + number, count, indices), total);
        });
  }

 private:
  Words flip_;
  Words mask_ = InEachPart((1 << kBits) - 1);
};

// The number of bits, less twice those that differ. Integer registers count them quicker than all but the newest
// vectors.
inline void BitDots(const CodeRows& rows, const std::byte* query, void* results) {
  constexpr size_t kRows = 4;
  const size_t depth = rows.depth;
  const size_t end = depth / 64 * 8;
  // The first bit of a byte is its highest.
  const uint64_t last_mask = __builtin_bswap64(~(~uint64_t{0} >> (depth % 64)));
  const DenseRows codes = rows.codes;
  for (size_t first = 0, count = rows.count; first < count; first += kRows) {
    const std::byte* bits[kRows];
    uint64_t differing[kRows] = {};
    for (size_t i = 0; i < kRows; ++i) bits[i] = codes.row(std::min(first + i, count - 1));
    const auto add = [&](size_t offset, uint64_t mask) HWY_ATTR {
      const auto word = Read<uint64_t>(query + offset);
      for (size_t i = 0; i < kRows; ++i)
        differing[i] += std::popcount((Read<uint64_t>(bits[i] + offset) ^ word) & mask);
    };
#ifdef __clang__
#pragma clang loop vectorize(disable) unroll(disable)
#endif
    for (size_t offset = 0; offset < end; offset += 8) add(offset, ~uint64_t{0});
    if (last_mask != 0) add(end, last_mask);
    for (size_t i = 0; i < kRows; ++i) {
      static_cast<int32_t*>(results)[first + i] = static_cast<int32_t>(depth - (2 * differing[i]));
    }
  }
}

}  // namespace laneops::HWY_NAMESPACE::codes
HWY_AFTER_NAMESPACE();

#endif
