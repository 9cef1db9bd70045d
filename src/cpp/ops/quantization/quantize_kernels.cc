#include "ops/quantization/quantize_kernels.h"

#include <cmath>
#include <cstddef>
#include <cstdint>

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

template <class T>
HWY_NOINLINE void QuantizeRunByDivision(const float* x, T* y, size_t blocks, float scale, float zero_point) {
  const auto bytes = [](const float* address) { return reinterpret_cast<const std::byte*>(address); };
  Quantize<IntegerCodec<T>>({.out = reinterpret_cast<std::byte*>(y),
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
template <class T>
HWY_INLINE void QuantizeRunByReciprocal(const float* x, T* y, size_t blocks, float scale, float zero_point) {
  constexpr int32_t kOne = 1 << 16;
  constexpr int32_t kMargin = 8;
  const bool is_tame = std::abs(scale) > 0x1p-100F && std::abs(scale) < 0x1p100F && std::abs(zero_point) <= 255;
  if (HWY_UNLIKELY(!is_tame)) return QuantizeRunByDivision(x, y, blocks, scale, zero_point);

  const hn::ScalableTag<uint16_t> d_halves;
  const VF factor = hn::Set(DF(), kOne / scale);
  const VF offset = hn::Set(DF(), (zero_point * kOne) + ((kOne >> 1) + kMargin));
  HWY_UNROLL(1)
  for (; blocks != 0; --blocks, x += kBlock, y += kBlock) {
    PrefetchValues(x);
    auto least = hn::Set(d_halves, kOne - 1);
    StoreInts(y, [&](size_t i) HWY_ATTR {
      const VI estimate = hn::ConvertInRangeTo(DI(), hn::MulAdd(hn::LoadU(DF(), x + i), factor, offset));
      least = hn::Min(least, hn::BitCast(d_halves, estimate));
      return hn::ShiftRight<16>(estimate);
    });
    const auto is_clear = hn::Ne(hn::And(hn::BitCast(DI(), least), Ints(kOne - (2 * kMargin))), Ints(0));
    if (HWY_UNLIKELY(!hn::AllTrue(DI(), is_clear))) QuantizeRunByDivision(x, y, 1, scale, zero_point);
  }
}

template <class T>
void QuantizeByReciprocal(const MapArgs& args, size_t blocks) {
  if (!args.is_constant(kScales) || blocks == kSharedBlocks) return Quantize<IntegerCodec<T>>(args, blocks);
  ForEachRun<float, T>(args, [&](const float* x, T* y, const float* scale, const float* zero_point) HWY_ATTR {
    QuantizeRunByReciprocal(x, y, blocks, LoadUnaligned(scale), LoadUnaligned(zero_point));
  });
}

template <class T>
constexpr MapKernel QuantizeToBytes() {
  if constexpr (HWY_ARCH_X86 && HWY_NATIVE_FMA) return ScaledKernel<float, T>(&QuantizeByReciprocal<T>);
  return kQuantize<IntegerCodec<T>>;
}

[[maybe_unused]] HWY_NOINLINE void DecodeAnyFloat16(const int16_t* in, float* out) {
  HWY_UNROLL(1)
  for (size_t i = 0; i < kBlock; i += kLanes) hn::StoreU(Float16Codec::ToFloats(LoadInts(in + i)), DF(), out + i);
}

// Where float16 is decoded by arithmetic, that can be done while the divisions are under way.
template <class T>
void QuantizeFloat16(const MapArgs& args, size_t blocks) {
  ForEachScaledBlock<int16_t, T>(args, blocks, [](const int16_t* x, T* y, auto scale, auto zero_point) HWY_ATTR {
    VF values[kBlockVectors];
    if (!Float16Codec::TryDecodeOrdinary(x, [&](size_t i, VF v) HWY_ATTR { values[i / kLanes] = v; })) {
      float decoded[kBlock];
      DecodeAnyFloat16(x, decoded);
      ForEachVector([&](size_t i) HWY_ATTR { values[i / kLanes] = hn::LoadU(DF(), decoded + i); });
    }
    IntegerCodec<T>::template Encode<Overflow::kSaturate>(
        y, [&](size_t i) HWY_ATTR { return DivideAndShift(values[i / kLanes], scale(i), zero_point(i)); });
  });
}

MapKernel QuantizeFloat16To(DType to) {
  if constexpr (!kConvertsFloat16) {
    if (to == kInt8 || to == kInt4) return ScaledKernel<int16_t, int8_t>(&QuantizeFloat16<int8_t>);
    if (to == kUint8 || to == kUint4) return ScaledKernel<int16_t, uint8_t>(&QuantizeFloat16<uint8_t>);
  }
  return {};
}

MapKernel QuantizeTo(DType to) {
  switch (to) {
    case kInt4:
    case kInt8:
      return QuantizeToBytes<int8_t>();
    case kUint4:
    case kUint8:
      return QuantizeToBytes<uint8_t>();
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
      .quantize = &QuantizeTo, .quantize_float16 = &QuantizeFloat16To, .dequantize = &DequantizeFrom};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(QuantizeKernels, QuantizeTable)
#endif
