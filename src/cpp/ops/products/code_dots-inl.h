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

#ifdef __clang__
#define LANEOPS_SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define LANEOPS_SCALAR_LOOP
#endif

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::codes {

// The rows that are worked on together lie far apart: prefetchers follow a few long streams better than many short
// ones.
template <size_t kRows, class Fn>
HWY_INLINE void ForEachGroupOfRows(size_t count, Fn fn) {
  const size_t groups = CeilDiv(count, kRows);
  for (size_t first = 0; first < groups; ++first) {
    size_t rows[kRows] = {first};
    for (size_t i = 1; i < kRows; ++i) rows[i] = std::min(first + (i * groups), count - 1);
    fn(rows);
  }
}

// Calls add(codes, number, step, totals) for each step of each row, and then finish(row, totals). `number` is the
// offset of the step's scale and zero point.
template <size_t kRows, size_t kTotals, size_t kStepElements, int kBits, class D, class Add, class Finish>
HWY_INLINE void SumSteps(D d, const CodeRows& rows, Add add, Finish finish) {
  constexpr size_t kStepBytes = kStepElements * kBits / 8;
  const size_t steps = CeilDiv(rows.depth, kStepElements);
  const int shift = std::countr_zero(rows.segment);
  const size_t pitch = (((rows.depth - 1) >> shift) + 1) * sizeof(float);
  const DenseRows codes = rows.codes;
  ForEachGroupOfRows<kRows>(rows.count, [&](const size_t (&group)[kRows]) LANEOPS_INLINED {
    hn::Vec<D> totals[kRows][kTotals];
    ForEachSum(totals, [&](hn::Vec<D>& total, size_t /*i*/, size_t /*j*/) LANEOPS_INLINED { total = hn::Zero(d); });
    HWY_UNROLL(1)
    for (size_t step = 0; step < steps; ++step) {
      const size_t number = ((step * kStepElements) >> shift) * sizeof(float);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kRows; ++i) {
        add(codes.row(group[i]) + (step * kStepBytes), (group[i] * pitch) + number, step, totals[i]);
      }
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < kRows; ++i) finish(group[i], totals[i]);
  });
}

// The `finish` of SumSteps that has a total for each query.
inline auto FloatResults(void* results, size_t rows) {
  return [=]<size_t kQueries>(size_t row, const Floats(&totals)[kQueries]) LANEOPS_INLINED {
    for (size_t i = 0; i < kQueries; ++i)
      static_cast<float*>(results)[(i * rows) + row] = hn::ReduceSum(DFloats(), totals[i]);
  };
}

// Float queries. A step is kLeastSegment codes, and Decode calls put(i, floats) for each vector of it.

class ByteCodes {
 public:
  static constexpr int kBits = 8;

  explicit ByteCodes(DType dtype)
      : flip_(hn::Set(DBytes(), IsSigned(dtype) ? 0x80 : 0)),
        bias_(hn::Set(DFloats(), IsSigned(dtype) ? 0x1p23F + 0x80 : 0x1p23F)) {}

  // A byte below the upper bits of 2^23 makes a float, which takes fewer instructions than widening and converting.
  template <class Put>
  HWY_INLINE void Decode(const std::byte* codes, Put put) const {
    const auto put_bits = [&](size_t i, auto bits) LANEOPS_INLINED { put(i, hn::BitCast(DFloats(), bits) - bias_); };
#if HWY_MAX_BYTES == 16
    const DBytes d8;
    HWY_UNROLL(4)
    for (size_t i = 0; i < kLeastSegment / kLanes; i += 2) {
      const auto bytes = hn::Xor(ReadVector(d8, codes + (i / 4 * kVectorBytes)), flip_);
      const auto shorts = hn::BitCast(
          DShorts(), i % 4 == 0 ? hn::InterleaveLower(d8, bytes, zero_) : hn::InterleaveUpper(d8, bytes, zero_));
      put_bits(i, hn::InterleaveLower(DShorts(), shorts, upper_bits_));
      put_bits(i + 1, hn::InterleaveUpper(DShorts(), shorts, upper_bits_));
    }
#else
    HWY_UNROLL(4)
    for (size_t i = 0; i < kLeastSegment / kLanes; ++i) {
      const Words bytes = hn::PromoteTo(DWords(), ReadVector(hn::Rebind<uint8_t, DWords>(), codes + (i * kLanes)));
      put_bits(i, hn::Xor(bytes, hn::BitCast(DWords(), bias_)));
    }
#endif
  }

 private:
  [[maybe_unused]] hn::Vec<DBytes> flip_;
  Floats bias_;
  [[maybe_unused]] hn::Vec<DBytes> zero_ = Constant(DBytes(), 0);
  [[maybe_unused]] hn::Vec<DShorts> upper_bits_ = Constant(DShorts(), 0x4B00);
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
      const auto part = [&](const uint8_t* bytes)
                            LANEOPS_INLINED { return hn::PromoteTo(DWords(), hn::LoadU(d8, bytes)); };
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
    const auto put_four = [&](size_t first, hn::Vec<DBytes> bytes) LANEOPS_INLINED {
      const auto low = LookUp(low_, hn::And(bytes, nibble_));
      const auto high = LookUp(high_, hn::And(bytes, nibble_));
      HWY_UNROLL(2)
      for (size_t i = 0; i < 4; i += 2) {
        const Words halves =
            hn::BitCast(DWords(), i == 0 ? hn::InterleaveLower(d8, low, high) : hn::InterleaveUpper(d8, low, high));
        put(first + i, hn::BitCast(df, hn::ShiftLeft<16>(halves)));
        put(first + i + 1, hn::BitCast(df, hn::And(halves, upper_half_)));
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

// Several queries share the decoding, beside which a zero point costs so little that they always take one.
template <class Codes, size_t kQueries, bool kHasZeroPoints>
void FloatDots(const CodeRows& rows, DenseRows queries, void* results) {
  const DFloats d;
  // Wide vectors have few in a step, so they hide the latency of a row's total behind other rows.
  constexpr size_t kRows = kQueries == 1 || kHas32Registers ? kLanes / 4 : 1;
  constexpr size_t kChains = kLanes == 4 && kQueries == 1 ? 2 : 1;
  static constexpr std::byte kZero[sizeof(float)] = {};
  const Codes decoder(rows.dtype);
  const std::byte* const scales = rows.scales;
  const bool has_zero_points = kQueries == 1 || rows.zero_points != nullptr;
  const std::byte* const zero_points = has_zero_points ? rows.zero_points : kZero;
  SumSteps<kRows, kQueries, kLeastSegment, Codes::kBits>(
      d, rows,
      [&](const std::byte* codes, size_t number, size_t step, auto& totals) LANEOPS_INLINED {
        Floats sums[kQueries][kChains];
        decoder.Decode(codes, [&](size_t i, Floats code) LANEOPS_INLINED {
          if constexpr (kHasZeroPoints) code -= hn::Set(d, Read<float>(zero_points + (has_zero_points ? number : 0)));
          HWY_UNROLL(4)
          for (size_t query = 0; query < kQueries; ++query) {
            const auto* const values = reinterpret_cast<const float*>(queries.row(query)) + (step * kLeastSegment);
            const Floats value = hn::Load(d, values + (i * kLanes));
            Floats& sum = sums[query][i % kChains];
            sum = i < kChains ? code * value : Fma(code, value, sum);
          }
        });
        HWY_UNROLL(4)
        for (size_t query = 0; query < kQueries; ++query) {
          const Floats sum = kChains == 1 ? sums[query][0] : sums[query][0] + sums[query][kChains - 1];
          totals[query] = Fma(sum, hn::Set(d, Read<float>(scales + number)), totals[query]);
        }
      },
      FloatResults(results, rows.count));
}

// Rows that share the loads of an integer query.
inline constexpr size_t kIntegerRows = 4;

using Indices = decltype(hn::IndicesFromVec(DFloats(), Words()));

// Integer queries. A step is a vector of codes, which are made unsigned and split into planes of bytes or of int16.
template <int kBits>
struct IntegerSteps {
  static constexpr bool kHasBytes = kBits == 4 && kByteProductBits >= 4;
  static constexpr size_t kPlanes = (kHasBytes ? 8 : 16) / kBits;
  // Nibbles in an int16 w need no masks: each is (w >> 4i) - 16 (w >> 4i + 4), so the query's planes can subtract
  // instead. For that, w is signed, which takes 8 from its top nibble.
  static constexpr bool kIsUnmasked = kBits == 4 && !kHasBytes;
  static constexpr size_t kElements = kVectorBytes * 8 / kBits;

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
      Words start = sums * offset;
      if constexpr (kIsUnmasked) {
        start = AddProducts<false>()(step.planes[kPlanes - 1], InEachPart(8), start);
        for (size_t i = kPlanes - 1; i > 0; --i) {
          const auto plane = [&](size_t index) HWY_ATTR { return hn::BitCast(DShorts(), step.planes[index]); };
          step.planes[i] = hn::BitCast(d, plane(i) - hn::ShiftLeft<4>(plane(i - 1)));
        }
      }
      total += start;
      to += query.scales == nullptr ? sizeof(Exact) : sizeof(Scaled);
      if (query.scales == nullptr) continue;
      step.start = start;
      step.sums = hn::ConvertTo(DFloats(), sums);
      step.scales = Spread(query.scales + (first / kLeastSegment * sizeof(float)),
                           CeilDiv(query.depth - first, kLeastSegment), indices);
    }
    Write(hn::ReduceSum(d, total), prepared);
  }

  explicit IntegerSteps(DType codes)
      : flip_(hn::BitCast(DWords(), hn::Set(DBytes(), OffsetOf(codes) * (kBits == 4 ? 0x11 : 1)))) {
    if constexpr (kIsUnmasked) flip_ = hn::Xor(flip_, hn::BitCast(DWords(), hn::Set(DShorts(), INT16_MIN)));
  }

  HWY_INLINE Words Add(const std::byte* from, const Words (&planes)[kPlanes], Words sum) const {
    const std::conditional_t<kHasBytes || kIsUnmasked, DShorts, hn::RebindToUnsigned<DShorts>> d;
    const auto codes = hn::BitCast(d, hn::Xor(ReadVector(DWords(), from), flip_));
    HWY_UNROLL(4)
    for (size_t i = 0; i < kPlanes; ++i) {
      const Words shifted =
          hn::BitCast(DWords(), i == 0 ? codes : hn::ShiftRightSame(codes, static_cast<int>(i) * kBits));
      const bool needs_mask = kHasBytes || (kBits == 8 && i == 0);
      sum = AddProducts<kHasBytes>()(planes[i], needs_mask ? hn::And(shifted, mask_) : shifted, sum);
    }
    return sum;
  }

  static void ExactDots(const CodeRows& rows, DenseRows query, void* results) {
    const IntegerSteps products(rows.dtype);
    const auto* const steps = reinterpret_cast<const Exact*>(query.data + kVectorBytes);
    const auto start = Read<int32_t>(query.data);
    SumSteps<kIntegerRows, 1, kElements, kBits>(
        DWords(), rows,
        [&](const std::byte* codes, size_t /*number*/, size_t step, auto& total)
            LANEOPS_INLINED { total[0] = products.Add(codes, steps[step].planes, total[0]); },
        [&](size_t row, const auto& total)
            LANEOPS_INLINED { static_cast<int32_t*>(results)[row] = start + hn::ReduceSum(DWords(), total[0]); });
  }

  template <bool kHasZeroPoints>
  static void ScaledDots(const CodeRows& rows, DenseRows query, void* results) {
    const DFloats d;
    const IntegerSteps products(rows.dtype);
    const auto* const steps = reinterpret_cast<const Scaled*>(query.data + kVectorBytes);
    const auto indices = SegmentsOfLanes(rows.segment);
    const std::byte* const scales = rows.scales;
    const std::byte* const zero_points = rows.zero_points;
    const size_t depth = rows.depth;
    const int shift = std::countr_zero(rows.segment);
    SumSteps<kIntegerRows, 1, kElements, kBits>(
        d, rows,
        [&](const std::byte* codes, size_t number, size_t index, auto& total) LANEOPS_INLINED {
          const Scaled& step = steps[index];
          const size_t count = ((std::min(depth - (index * kElements), kElements) - 1) >> shift) + 1;
          Floats sum = hn::ConvertTo(d, products.Add(codes, step.planes, step.start));
          if constexpr (kHasZeroPoints) sum = Fnma(Spread(zero_points + number, count, indices), step.sums, sum);
          total[0] = Fma(sum * step.scales, Spread(scales + number, count, indices), total[0]);
        },
        FloatResults(results, rows.count));
  }

 private:
  Words flip_;
  Words mask_ = InEachPart((1 << kBits) - 1);
};

// Exact products of 8-bit codes as signed bytes. The other side may have only 7 bits, so the query is split into those
// and its top bit.
struct SplitBytes {
  struct Header {
    int32_t top_weight;
    int32_t start;  // undoes the offset of unsigned codes
  };
  using Step = Words[2];

  static void Prepare(const Query& query, DType codes, std::byte* prepared) {
    const DWords d;
    const Words ones = hn::Set(d, 0x01010101);
    auto* step = reinterpret_cast<Step*>(prepared + kVectorBytes);
    Step sums = {hn::Zero(d), hn::Zero(d)};
    HWY_UNROLL(1)
    for (size_t first = 0; first < query.depth; first += kVectorBytes, ++step) {
      const Words values = ReadVector(d, query.values + first);
      (*step)[0] = hn::And(values, hn::Set(d, 0x7F7F7F7F));
      (*step)[1] = hn::And(hn::ShiftRight<7>(values), ones);
      for (size_t i = 0; i < 2; ++i) sums[i] = AddProducts<true>()(ones, (*step)[i], sums[i]);
    }
    const int32_t top_weight = query.dtype == kInt8 ? -128 : 128;
    Write(Header{top_weight, codes == kInt8 ? 0 : 128 * Join(sums, top_weight)}, prepared);
  }

  static void Dots(const CodeRows& rows, DenseRows query, void* results) {
    const DWords d;
    const auto header = Read<Header>(query.data);
    const auto* const steps = reinterpret_cast<const Step*>(query.data + kVectorBytes);
    const Words flip = hn::BitCast(d, hn::Set(DBytes(), rows.dtype == kInt8 ? 0 : 0x80));
    SumSteps<kIntegerRows, 2, kVectorBytes, 8>(
        d, rows,
        [&](const std::byte* codes, size_t /*number*/, size_t step, Step& totals) LANEOPS_INLINED {
          const Words bytes = hn::Xor(ReadVector(d, codes), flip);
          for (size_t i = 0; i < 2; ++i) totals[i] = AddProducts<true>()(bytes, steps[step][i], totals[i]);
        },
        [&](size_t row, const Step& totals)
            LANEOPS_INLINED { static_cast<int32_t*>(results)[row] = header.start + Join(totals, header.top_weight); });
  }

 private:
  static HWY_INLINE int32_t Join(const Step& sums, int32_t top_weight) {
    return hn::ReduceSum(DWords(), sums[0] + (sums[1] * hn::Set(DWords(), top_weight)));
  }
};

// The number of bits, less twice those that differ. Integer registers count them quicker than all but the newest
// vectors.
inline void BitDots(const CodeRows& rows, DenseRows query, void* results) {
  constexpr size_t kRows = 4;
  const size_t depth = rows.depth;
  const DenseRows codes = rows.codes;
  // The first bit of a byte is its highest.
  const uint64_t last_mask = __builtin_bswap64(~(~uint64_t{0} >> (depth % 64)));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  const hn::ScalableTag<uint64_t> d;
  const size_t end = (depth - 1) / 512 * 64;
  const auto word = hn::Iota(d, end / 8);
  const auto mask = hn::IfThenElse(word == hn::Set(d, depth / 64), hn::Set(d, last_mask),
                                   hn::VecFromMask(d, word < hn::Set(d, depth / 64)));
  static_assert(kDotDepth < 1 << 16);
  ForEachGroupOfRows<kRows>(rows.count, [&](const size_t (&group)[kRows]) LANEOPS_INLINED {
    // Each row's count has 16 bits of a lane.
    const auto counts = [&](size_t offset, auto kept) LANEOPS_INLINED {
      auto all = hn::Zero(d);
      for (size_t i = 0; i < kRows; ++i) {
        const auto differing = hn::Xor(ReadVector(d, codes.row(group[i]) + offset), ReadVector(d, query.data + offset));
        all += hn::ShiftLeftSame(hn::PopulationCount(hn::And(differing, kept)), static_cast<int>(16 * i));
      }
      return all;
    };
    auto total = counts(end, mask);
    HWY_UNROLL(1)
    for (size_t offset = 0; offset < end; offset += kVectorBytes) total += counts(offset, hn::Set(d, ~uint64_t{0}));
    const uint64_t all = hn::ReduceSum(d, total);
    for (size_t i = 0; i < kRows; ++i) {
      static_cast<int32_t*>(results)[group[i]] = static_cast<int32_t>(depth - (2 * ((all >> (16 * i)) & 0xFFFF)));
    }
  });
#else
  const size_t count = rows.count;
  const size_t end = depth / 64 * 8;
  for (size_t first = 0; first < count; first += kRows) {
    const std::byte* bits[kRows];
    uint64_t differing[kRows] = {};
    for (size_t i = 0; i < kRows; ++i) bits[i] = codes.row(std::min(first + i, count - 1));
    const auto add = [&](size_t offset, size_t words, uint64_t mask) LANEOPS_INLINED {
      HWY_UNROLL(4)
      for (size_t i = 0; i < kRows; ++i) {
        HWY_UNROLL(4)
        for (size_t j = 0; j < words; ++j) {
          differing[i] += std::popcount(
              (Read<uint64_t>(bits[i] + offset + (8 * j)) ^ Read<uint64_t>(query.data + offset + (8 * j))) & mask);
        }
      }
    };
    size_t offset = 0;
    LANEOPS_SCALAR_LOOP
    for (; offset + 32 <= end; offset += 32) add(offset, 4, ~uint64_t{0});
    LANEOPS_SCALAR_LOOP
    for (; offset < end; offset += 8) add(offset, 1, ~uint64_t{0});
    if (last_mask != 0) add(end, 1, last_mask);
    for (size_t i = 0; i < kRows; ++i) {
      static_cast<int32_t*>(results)[first + i] = static_cast<int32_t>(depth - (2 * differing[i]));
    }
  }
#endif
}

}  // namespace laneops::HWY_NAMESPACE::codes
HWY_AFTER_NAMESPACE();

#endif
