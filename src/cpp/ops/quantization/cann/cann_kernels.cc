#include "ops/quantization/cann/cann_kernels.h"

#include <cstddef>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/quantization/cann/cann_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/quantization/measure-inl.h"
#include "ops/quantization/scaled-inl.h"
#include "simd/codecs-inl.h"
#include "simd/hifloat8-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <bool kTwice>
HWY_INLINE VF Scaled(VF values, VF scales) {
  return hn::Mul(kTwice ? hn::Mul(values, scales) : values, scales);
}

// Rounding to nearest is left to the codec, which keeps what is rounded already.
template <Rounding kRounding>
HWY_INLINE VF Rounded(VF values) {
  if constexpr (kRounding == Rounding::kFloor) return hn::Floor(values);
  if constexpr (kRounding == Rounding::kCeil) return hn::Ceil(values);
  if constexpr (kRounding == Rounding::kTruncate) return hn::Trunc(values);
  if constexpr (kRounding == Rounding::kTiesAway) {
    return hn::Trunc(hn::Add(values, hn::CopySignToAbs(Constant(DF(), 0x1.FFFFFEp-2F), values)));
  }
  return values;
}

template <bool kTwice, Rounding kRounding = Rounding::kNearest>
HWY_INLINE VF MultiplyAndShift(VF values, VF scales, VF offsets) {
  return Rounded<kRounding>(hn::Add(Scaled<kTwice>(values, scales), offsets));
}

template <bool kTwice>
MapKernel MultiplyTo(DType to, Rounding rounding) {
  using Bytes = IntegerCodec<int8_t>;
  if (to == kFloat8E4M3) return kQuantize<Float8E4M3Codec, &MultiplyAndShift<kTwice>>;
  if (to == kFloat8E5M2) return kQuantize<Float8E5M2Codec, &MultiplyAndShift<kTwice>>;
  if (to == kHiFloat8) return kQuantize<HiFloat8Codec, &MultiplyAndShift<kTwice>>;
  if (rounding == Rounding::kFloor) return kQuantize<Bytes, &MultiplyAndShift<kTwice, Rounding::kFloor>>;
  if (rounding == Rounding::kCeil) return kQuantize<Bytes, &MultiplyAndShift<kTwice, Rounding::kCeil>>;
  if (rounding == Rounding::kTruncate) return kQuantize<Bytes, &MultiplyAndShift<kTwice, Rounding::kTruncate>>;
  return kQuantize<Bytes, &MultiplyAndShift<kTwice>>;
}

MapKernel Multiply(DType to, Rounding rounding, bool twice) {
  return twice ? MultiplyTo<true>(to, rounding) : MultiplyTo<false>(to, rounding);
}

template <bool kTwice>
HWY_INLINE VF ShiftAndMultiply(VF codes, VF scales, VF offsets) {
  return Scaled<kTwice>(hn::Add(codes, offsets), scales);
}

template <class Codec>
MapKernel AddAndScaleBy(bool twice) {
  return twice ? kDequantize<Codec, &ShiftAndMultiply<true>> : kDequantize<Codec, &ShiftAndMultiply<false>>;
}

MapKernel AddAndScale(DType from, bool twice) {
  return from == kInt8 ? AddAndScaleBy<IntegerCodec<int8_t>>(twice) : AddAndScaleBy<Float32Codec>(twice);
}

// Rounds in units of the spacing of the codes about each value. Below 1, that spacing stays as it is at 1.
template <class Codec, Rounding kRounding>
HWY_INLINE VF DivideAndRound(VF values, VF scales, VF /*zero_points*/) {
  const VF quotients = hn::Div(values, scales);
  const VI exponent = hn::And(BitsOf(quotients), Ints(kFloatInfinity));
  const VF binade = hn::Clamp(FloatsOf(exponent), PowerOfTwo(0), PowerOfTwo(2));
  const VF spacing = hn::Mul(binade, PowerOfTwo(Codec::kShift - kFloatFraction));
  return hn::Mul(Rounded<kRounding>(hn::Div(quotients, spacing)), spacing);
}

template <class Codec>
MapKernel DivideBy(Rounding rounding) {
  return rounding == Rounding::kFloor ? kQuantize<Codec, &DivideAndRound<Codec, Rounding::kFloor>>
                                      : kQuantize<Codec, &DivideAndRound<Codec, Rounding::kTiesAway>>;
}

MapKernel DivideToFloat4(DType to, Rounding rounding) {
  return to == kFloat4E2M1 ? DivideBy<Float4E2M1Codec>(rounding) : DivideBy<Float4E1M2Codec>(rounding);
}

void Smooth(const float* values, const float* factors, size_t count, float* products) {
  const DF d;
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    hn::StoreU(hn::Mul(hn::LoadU(d, values + i), hn::LoadU(d, factors + i)), d, products + i);
  }
  const size_t rest = count - i;
  hn::StoreN(hn::Mul(hn::LoadN(d, values + i, rest), hn::LoadN(d, factors + i, rest)), d, products + i, rest);
}

struct Range {
  static HWY_INLINE VD First(VD values) {
    return hn::IfThenElse(Counts(values), values, Constant(DD(), std::numeric_limits<double>::lowest()));
  }
  static HWY_INLINE VD Second(VD values) { return First(hn::Neg(values)); }
  static HWY_INLINE VD Combine(VD a, VD b) { return hn::Max(a, b); }
  static HWY_INLINE VD Total(VD lanes) { return hn::MaxOfLanes(DD(), lanes); }
};

// The low half is the scale with 10 bits of fraction. The high half has a 9-bit offset from bit 5 on, then a 1.
void PackParameters(const MapArgs& args, size_t blocks) {
  constexpr int kOffsetShift = 5;
  constexpr int32_t kOffsets = 1 << 9;
  for (size_t run = 0; run < args.runs; ++run) {
    auto* const halves = reinterpret_cast<int32_t*>(args.OutputAt<uint64_t>(run));
    for (size_t i = 0; i < blocks * kLanes; i += kLanes) {
      const VI scale = hn::And(BitsOf(hn::LoadU(DF(), args.InputAt<float>(0, run) + i)), Ints(~0x1FFF));
      const VI rounded = hn::NearestInt(ZeroIfNaN(hn::LoadU(DF(), args.InputAt<float>(1, run) + i)));
      const VI offset = hn::Clamp(rounded, Ints(-kOffsets / 2), Ints((kOffsets / 2) - 1));
      const VI high = hn::ShiftLeft<kOffsetShift>(hn::OrAnd(Ints(kOffsets), offset, Ints(kOffsets - 1)));
      hn::StoreInterleaved2(scale, high, DI(), halves + (2 * i));
    }
  }
}

}  // namespace

const CannKernels* CannTable() {
  static constexpr CannKernels kTable = {
      .multiply = &Multiply,
      .add_and_scale = &AddAndScale,
      .divide_to_float4 = &DivideToFloat4,
      .smooth = &Smooth,
      .range = &Measure<Range, float>,
      .pack_parameters = KernelFrom<uint64_t, float, float>(&PackParameters, kLanes),
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(CannKernels, CannTable)
#endif
