#include "ops/quantization/quantize_kernels.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/quantization/quantize_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/quantization/scaled-inl.h"
#include "simd/codecs-inl.h"
#include "simd/hifloat8-inl.h"
#include "simd/map-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

constexpr bool kEstimates = HWY_ARCH_X86 && HWY_NATIVE_FMA;

[[maybe_unused]] HWY_NOINLINE void DecodeAnyFloat16(const int16_t* in, float* out) {
  HWY_UNROLL(1)
  for (size_t i = 0; i < kBlock; i += kLanes) hn::StoreU(Float16Codec::ToFloats(LoadInts(in + i)), DF(), out + i);
}

// Brings a block into registers.
template <class Source>
HWY_INLINE void LoadBlock(const typename Source::Stored* x, VF (&values)[kBlockVectors]) {
  PrefetchValues(x);
  const auto keep = [&](size_t i, VF vector) HWY_ATTR { values[i / kLanes] = vector; };
  if constexpr (std::is_same_v<Source, Float16Codec> && !kConvertsFloat16) {
    if (Source::TryDecodeOrdinary(x, keep)) return;
    float decoded[kBlock];
    DecodeAnyFloat16(x, decoded);
    Float32Codec::Decode(decoded, keep);
  } else {
    Source::Decode(x, keep);
  }
}

template <class Source, class T>
void QuantizeByDivision(const MapArgs& args, size_t blocks) {
  using In = Source::Stored;
  ForEachScaledBlock<In, T>(args, blocks, [](const In* x, T* y, auto scale, auto zero_point) HWY_ATTR {
    VF values[kBlockVectors];
    LoadBlock<Source>(x, values);
    IntegerCodec<T>::template Encode<Overflow::kSaturate>(
        y, [&](size_t i) HWY_ATTR { return DivideAndShift(values[i / kLanes], scale(i), zero_point(i)); });
  });
}

template <class Source, class T>
HWY_NOINLINE void QuantizeRunByDivision(const void* x, T* y, size_t blocks, float scale, float zero_point) {
  const auto bytes = [](const void* address) { return static_cast<const std::byte*>(address); };
  QuantizeByDivision<Source, T>({.out = reinterpret_cast<std::byte*>(y),
                                 .run = blocks * kBlock,
                                 .runs = 1,
                                 .constants = (1 << kScales) | (1 << kZeroPoints),
                                 .in = {bytes(x), bytes(&scale), bytes(&zero_point)},
                                 .run_strides = {}},
                                blocks);
}

// Quantizes to bytes with one scale, without dividing where that cannot change the result.
//
// One multiply-add estimates y + 1/2 in fixed point, with 16 bits of fraction. Wherever y does not saturate,
// |x / scale| < 513, and the estimate is within 7.6 of its last bits from the true y: 2 for each of the division and
// the reciprocal, 1 for each of the addition, the multiply-add and the conversion, and 1/2 for the offset. So its
// integer part is the rounded y unless it lies within kMargin of a whole number, in which case the block is done
// exactly. So is one with a NaN or a huge value, which x86 converts to an integer whose low bits are 0.
template <class Source, class T>
HWY_INLINE void QuantizeRunByReciprocal(const typename Source::Stored* x, T* y, size_t blocks, float scale,
                                        float zero_point) {
  constexpr int32_t kOne = 1 << 16;
  constexpr int32_t kMargin = 8;
  const bool is_tame = std::abs(scale) > 0x1p-100F && std::abs(scale) < 0x1p100F && std::abs(zero_point) <= 255;
  if (HWY_UNLIKELY(!is_tame)) return QuantizeRunByDivision<Source>(x, y, blocks, scale, zero_point);

  const hn::ScalableTag<uint16_t> d_halves;
  const VF factor = hn::Set(DF(), kOne / scale);
  const VF offset = hn::Set(DF(), (zero_point * kOne) + ((kOne >> 1) + kMargin));
  HWY_UNROLL(1)
  for (; blocks != 0; --blocks, x += kBlock, y += kBlock) {
    VF values[kBlockVectors];
    LoadBlock<Source>(x, values);
    auto least = hn::Set(d_halves, kOne - 1);
    StoreInts(y, [&](size_t i) HWY_ATTR {
      const VI estimate = hn::ConvertInRangeTo(DI(), hn::MulAdd(values[i / kLanes], factor, offset));
      least = hn::Min(least, hn::BitCast(d_halves, estimate));
      return hn::ShiftRight<16>(estimate);
    });
    const auto is_clear = hn::Ne(hn::And(hn::BitCast(DI(), least), Ints(kOne - (2 * kMargin))), Ints(0));
    if (HWY_UNLIKELY(!hn::AllTrue(DI(), is_clear))) QuantizeRunByDivision<Source>(x, y, 1, scale, zero_point);
  }
}

template <class Source, class T>
void QuantizeByReciprocal(const MapArgs& args, size_t blocks) {
  using In = Source::Stored;
  if (!args.is_constant(kScales) || blocks == kSharedBlocks) return QuantizeByDivision<Source, T>(args, blocks);
  ForEachRun<In, T>(args, [&](const In* x, T* y, const float* scale, const float* zero_point) HWY_ATTR {
    QuantizeRunByReciprocal<Source>(x, y, blocks, LoadUnaligned(scale), LoadUnaligned(zero_point));
  });
}

template <class Source, class T>
constexpr MapKernel QuantizeToBytes() {
  if constexpr (kEstimates) return ScaledKernel<typename Source::Stored, T>(&QuantizeByReciprocal<Source, T>);
  return ScaledKernel<typename Source::Stored, T>(&QuantizeByDivision<Source, T>);
}

// Elsewhere, converting in a pass of its own costs too little to be worth more code.
template <class Source>
MapKernel QuantizeHalvesTo(DType to) {
  if constexpr (kEstimates || (std::is_same_v<Source, Float16Codec> && !kConvertsFloat16)) {
    if (to == kInt8 || to == kInt4) return QuantizeToBytes<Source, int8_t>();
    if (to == kUint8 || to == kUint4) return QuantizeToBytes<Source, uint8_t>();
  }
  return {};
}

MapKernel QuantizeHalves(DType from, DType to) {
  return from == kFloat16 ? QuantizeHalvesTo<Float16Codec>(to) : QuantizeHalvesTo<BFloat16Codec>(to);
}

MapKernel QuantizeTo(DType to) {
  switch (to) {
    case kInt4:
    case kInt8:
      return QuantizeToBytes<Float32Codec, int8_t>();
    case kUint4:
    case kUint8:
      return QuantizeToBytes<Float32Codec, uint8_t>();
    case kInt32:
      return kQuantize<IntegerCodec<int32_t>>;
    case kFloat8E4M3:
      return kQuantize<Float8E4M3Codec>;
    case kFloat8E5M2:
      return kQuantize<Float8E5M2Codec>;
    case kHiFloat8:
      return kQuantize<HiFloat8Codec>;
    case kFloat4E2M1:
      return kQuantize<Float4E2M1Codec>;
#if !HWY_ARCH_WASM
    case kFloat4E1M2:
      return kQuantize<Float4E1M2Codec>;
#endif
    case kBit:
      return kQuantize<SignCodec>;
    default:
      return {};
  }
}

HWY_INLINE VF ShiftAndScale(VF codes, VF scales, VF zero_points) {
  return hn::Mul(hn::Sub(codes, zero_points), scales);
}

MapKernel DequantizeFrom(DType from) {
  switch (from) {
    case kInt8:
      return kDequantize<IntegerCodec<int8_t>, &ShiftAndScale>;
    case kUint8:
      return kDequantize<IntegerCodec<uint8_t>, &ShiftAndScale>;
    case kFloat32:
      return kDequantize<Float32Codec, &ShiftAndScale>;
    default:
      return {};
  }
}

}  // namespace

const QuantizeKernels* QuantizeTable() {
  static constexpr QuantizeKernels kTable = {
      .quantize = &QuantizeTo, .quantize_halves = &QuantizeHalves, .dequantize = &DequantizeFrom};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(QuantizeKernels, QuantizeTable)
#endif
