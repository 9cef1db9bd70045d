#include "ops/quantization/quantize_kernels.h"

#include <cmath>
#include <cstddef>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/quantization/quantize_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/codecs-inl.h"
#include "simd/hifloat8-inl.h"
#include "simd/map-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

// Calls body(start, scale, zero_point) for each run.
template <class Body>
HWY_INLINE void ForEachRun(const Scaling scaling, Body body) {
  HWY_UNROLL(1)
  for (size_t i = 0; i != scaling.runs; ++i) {
    body(i * scaling.run, LoadUnaligned(scaling.scales + i), LoadUnaligned(scaling.zero_points + i));
  }
}

// Calls body(start, scale, zero_point) for each block, where scale(i) and zero_point(i) give the vectors for the
// block's element i.
template <class Body>
HWY_INLINE void ForEachScaledBlock(size_t blocks, const Scaling& scaling, Body body) {
  const size_t count = blocks * kBlock;
  HWY_ASSUME(count != 0);  // which lets the constants move out of the loop over runs too
  const float* const scales = scaling.scales;
  const float* const zero_points = scaling.zero_points;
  if (scaling.run == 1) {
    HWY_UNROLL(1)
    for (size_t start = 0; start != count; start += kBlock) {
      body(
          start, [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), scales + start + i); },
          [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), zero_points + start + i); });
    }
    return;
  }
  ForEachRun(scaling, [&](size_t first, float scale, float zero_point) HWY_ATTR {
    const auto always = [](float value) HWY_ATTR { return [v = hn::Set(DF(), value)](size_t) HWY_ATTR { return v; }; };
    HWY_UNROLL(1)
    for (size_t start = first; start != first + count; start += kBlock) body(start, always(scale), always(zero_point));
  });
}

template <class Codec>
void Quantize(const void* in, void* out, size_t blocks, const Scaling& scaling) {
  ForEachScaledBlock(blocks, scaling, [&](size_t start, auto scale, auto zero_point) HWY_ATTR {
    const float* const x = static_cast<const float*>(in) + start;
    PrefetchAhead<kBlock * sizeof(float)>(x);
    Codec::template Encode<Overflow::kSaturate>(static_cast<Codec::Stored*>(out) + start, [&](size_t i) HWY_ATTR {
      return hn::Add(hn::Div(hn::LoadU(DF(), x + i), scale(i)), zero_point(i));
    });
  });
}

template <class T>
HWY_NOINLINE void QuantizeRunByDivision(const float* x, T* y, size_t blocks, float scale, float zero_point) {
  Quantize<IntegerCodec<T>>(x, y, blocks, {&scale, &zero_point, blocks * kBlock});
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
    PrefetchAhead<kBlock * sizeof(float)>(x);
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
void QuantizeByReciprocal(const void* in, void* out, size_t blocks, const Scaling& scaling) {
  if (scaling.run == 1) return Quantize<IntegerCodec<T>>(in, out, blocks, scaling);
  ForEachRun(scaling, [&](size_t start, float scale, float zero_point) HWY_ATTR {
    QuantizeRunByReciprocal(static_cast<const float*>(in) + start, static_cast<T*>(out) + start, blocks, scale,
                            zero_point);
  });
}

template <class Codec>
void Dequantize(const void* in, void* out, size_t blocks, const Scaling& scaling) {
  ForEachScaledBlock(blocks, scaling, [&](size_t start, auto scale, auto zero_point) HWY_ATTR {
    float* const y = static_cast<float*>(out) + start;
    Codec::Decode(static_cast<const Codec::Stored*>(in) + start, [&](size_t i, VF q) HWY_ATTR {
      hn::StoreU(hn::Mul(hn::Sub(q, zero_point(i)), scale(i)), DF(), y + i);
    });
  });
}

template <class Codec>
constexpr MapKernel kQuantize = KernelOf<float, typename Codec::Stored>(&Quantize<Codec>, kBlock, true);

template <class T>
constexpr MapKernel QuantizeToBytes() {
  if constexpr (HWY_ARCH_X86 && HWY_NATIVE_FMA) return KernelOf<float, T>(&QuantizeByReciprocal<T>, kBlock, true);
  return kQuantize<IntegerCodec<T>>;
}

template <class Codec>
constexpr MapKernel kDequantize = KernelOf<typename Codec::Stored, float>(&Dequantize<Codec>, kBlock, true);

MapKernel QuantizeTo(DType to) {
  switch (to) {
    case kInt8:
      return QuantizeToBytes<int8_t>();
    case kUint8:
      return QuantizeToBytes<uint8_t>();
    case kInt32:
      return kQuantize<IntegerCodec<int32_t>>;
    case kFloat8E4M3:
      return kQuantize<Float8E4M3Codec>;
    case kFloat8E5M2:
      return kQuantize<Float8E5M2Codec>;
    default:
      return kQuantize<HiFloat8Codec>;
  }
}

MapKernel DequantizeFrom(DType from) {
  switch (from) {
    case kInt8:
      return kDequantize<IntegerCodec<int8_t>>;
    case kUint8:
      return kDequantize<IntegerCodec<uint8_t>>;
    default:
      return kDequantize<Float32Codec>;
  }
}

}  // namespace

const QuantizeKernels* QuantizeTable() {
  static constexpr QuantizeKernels kTable = {.quantize = &QuantizeTo, .dequantize = &DequantizeFrom};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(QuantizeKernels, QuantizeTable)
#endif
