// What the kernels for codes share: sums of integer products, and the writing of results.
#if defined(LANEOPS_OPS_PRODUCTS_CODE_BASICS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_PRODUCTS_CODE_BASICS_INL_H_
#undef LANEOPS_OPS_PRODUCTS_CODE_BASICS_INL_H_
#else
#define LANEOPS_OPS_PRODUCTS_CODE_BASICS_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "loops/gemm/tile-inl.h"
#include "loops/gemm/unaligned-inl.h"
#include "ops/products/code_kernels.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::codes {

using DWords = hn::ScalableTag<int32_t>;
using DShorts = hn::ScalableTag<int16_t>;
using DFloats = hn::ScalableTag<float>;
using DBytes = hn::ScalableTag<uint8_t>;
using Words = hn::Vec<DWords>;
using Floats = hn::Vec<DFloats>;

inline constexpr size_t kLanes = hn::MaxLanes(DWords());
inline constexpr size_t kVectorBytes = hn::MaxLanes(DBytes());

// Relaxed SIMD takes only 7 bits on one side, and without VNNI x86 saturates beyond them.
#if HWY_ARCH_X86
inline constexpr int kByteProductBits = HWY_TARGET <= HWY_AVX3_DL ? 8 : 7;
#elif defined(__wasm_relaxed_simd__)
inline constexpr int kByteProductBits = 7;
#else
inline constexpr int kByteProductBits = 0;
#endif

// Adds to each lane the products of its signed values and its codes: four unsigned bytes, or else two int16.
template <bool kHasBytes>
struct AddProducts {
  HWY_INLINE Words operator()(Words values, Words codes, Words sum) const {
    const DWords d;
    const DShorts d16;
    if constexpr (!kHasBytes) {
      return sum + hn::WidenMulPairwiseAdd(d, hn::BitCast(d16, codes), hn::BitCast(d16, values));
    } else {
#ifdef __wasm_relaxed_simd__
      return Words{wasm_i32x4_relaxed_dot_i8x16_i7x16_add(values.raw, codes.raw, sum.raw)};
#else
      const auto left = hn::BitCast(DBytes(), codes);
      const auto right = hn::BitCast(hn::RebindToSigned<DBytes>(), values);
      if constexpr (kByteProductBits == 8) return hn::SumOfMulQuadAccumulate(d, left, right, sum);
      return sum + hn::WidenMulPairwiseAdd(d, hn::SatWidenMulPairwiseAdd(d16, left, right), hn::Set(d16, 1));
#endif
    }
  }
};

// Calls fn(d, index) for whole vectors of int32 below `by_vectors`, and then for single lanes below `count`.
template <class Fn>
HWY_INLINE void ForEachResult(size_t by_vectors, size_t count, Fn fn) {
  size_t index = 0;
  HWY_UNROLL(1)
  for (; index + kLanes <= by_vectors; index += kLanes) fn(DWords(), index);
  HWY_UNROLL(1)
  for (; index < count; ++index) fn(hn::CappedTag<int32_t, 1>(), index);
}

HWY_NOINLINE inline void StoreResults(const void* results, size_t count, const ResultRow& row) {
  const ResultRow to = row;
  ForEachResult(to.stride == sizeof(int32_t) ? count : 0, count, [&](auto d, size_t index) HWY_ATTR {
    const hn::RebindToFloat<decltype(d)> df;
    std::byte* const at = to.data + (static_cast<ptrdiff_t>(index) * to.stride);
    auto sum = ReadVector(d, static_cast<const std::byte*>(results) + (index * sizeof(int32_t)));
    if (to.accumulates) {
      sum = to.is_float ? hn::BitCast(d, hn::BitCast(df, sum) + ReadVector(df, at)) : sum + ReadVector(d, at);
    }
    WriteVector(sum, at);
  });
}

inline void ScaleResults(void* results, size_t count, const std::byte* scales, float factor) {
  ForEachResult(count, count, [&](auto d, size_t index) HWY_ATTR {
    const hn::RebindToFloat<decltype(d)> df;
    const size_t offset = index * sizeof(float);
    std::byte* const at = static_cast<std::byte*>(results) + offset;
    WriteVector(hn::ConvertTo(df, ReadVector(d, at)) * (ReadVector(df, scales + offset) * hn::Set(df, factor)), at);
  });
}

}  // namespace laneops::HWY_NAMESPACE::codes
HWY_AFTER_NAMESPACE();

#endif
