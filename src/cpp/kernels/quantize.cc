#include "kernels/quantize.h"

#include <cstddef>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/quantize.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "kernels/codecs-inl.h"
#include "kernels/hifloat8-inl.h"
#include "kernels/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

// Calls body(start, scale, zero_point) for each block, where scale(i) and zero_point(i) give the vectors for the
// block's element i.
template <class Body>
HWY_INLINE void ForEachScaledBlock(size_t blocks, const Scaling& scaling, Body body) {
  const size_t count = blocks * kBlock;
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
  const VF scale = hn::Set(DF(), LoadUnaligned(scales));
  const VF zero_point = hn::Set(DF(), LoadUnaligned(zero_points));
  HWY_UNROLL(1)
  for (size_t start = 0; start != count; start += kBlock) {
    body(start, [&](size_t) HWY_ATTR { return scale; }, [&](size_t) HWY_ATTR { return zero_point; });
  }
}

template <class Codec>
void Quantize(const void* in, void* out, size_t blocks, const Scaling& scaling) {
  ForEachScaledBlock(blocks, scaling, [&](size_t start, auto scale, auto zero_point) HWY_ATTR {
    const float* const x = static_cast<const float*>(in) + start;
    Codec::template Encode<Overflow::kSaturate>(static_cast<Codec::Stored*>(out) + start, [&](size_t i) HWY_ATTR {
      return hn::Add(hn::Div(hn::LoadU(DF(), x + i), scale(i)), zero_point(i));
    });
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

template <class Codec>
constexpr MapKernel kDequantize = KernelOf<typename Codec::Stored, float>(&Dequantize<Codec>, kBlock, true);

MapKernel QuantizeTo(DType to) {
  switch (to) {
    case kInt8:
      return kQuantize<IntegerCodec<int8_t>>;
    case kUint8:
      return kQuantize<IntegerCodec<uint8_t>>;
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
namespace laneops {

HWY_EXPORT(QuantizeTable);
const QuantizeKernels& SelectQuantizeKernels() { return *HWY_DYNAMIC_DISPATCH(QuantizeTable)(); }

}  // namespace laneops
#endif
