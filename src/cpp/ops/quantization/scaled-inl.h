// Builds kernels of values, scales and zero points from their arithmetic and a codec.
#if defined(LANEOPS_OPS_QUANTIZATION_SCALED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_QUANTIZATION_SCALED_INL_H_
#undef LANEOPS_OPS_QUANTIZATION_SCALED_INL_H_
#else
#define LANEOPS_OPS_QUANTIZATION_SCALED_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/quantization/quantize_kernels.h"
#include "simd/codecs-inl.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

// Far enough ahead to keep memory busy, and for part of the next box to arrive while this one is worked on.
template <class T>
HWY_INLINE void PrefetchValues(const T* values) {
  PrefetchAhead<kBlock * sizeof(T), size_t{16} * 1024>(values);
}

// Calls body(in, out, scales, zero_points) for each run.
template <class In, class Out, class Body>
HWY_INLINE void ForEachRun(const MapArgs& args, Body body) {
  const std::byte* in = args.in[kValues];
  const std::byte* scales = args.in[kScales];
  const std::byte* zero_points = args.in[kZeroPoints];
  const size_t strides[] = {args.run_strides[kValues], args.run_strides[kScales], args.run_strides[kZeroPoints]};
  const size_t run = args.run;
  Out* out = args.OutputAt<Out>(0);
  HWY_UNROLL(1)
  for (size_t left = args.runs; left != 0; --left, out += run) {
    body(reinterpret_cast<const In*>(in), out, reinterpret_cast<const float*>(scales),
         reinterpret_cast<const float*>(zero_points));
    in += strides[kValues];
    scales += strides[kScales];
    zero_points += strides[kZeroPoints];
  }
}

template <class In, class Out, class Body>
HWY_INLINE void ForEachSharedBlock(const MapArgs& args, Body body) {
  const size_t run_of_vector[] = {0, kLanes / args.run, 2 * kLanes / args.run, 3 * kLanes / args.run};
  const size_t step = kBlock / args.run;
  const In* in = args.InputAt<In>(kValues, 0);
  Out* out = args.OutputAt<Out>(0);
  const float* scales = args.InputAt<float>(kScales, 0);
  const float* zero_points = args.InputAt<float>(kZeroPoints, 0);
  const auto each = [&](const float* values) HWY_ATTR {
    return [&, values](size_t i) HWY_ATTR { return hn::Set(DF(), LoadUnaligned(values + run_of_vector[i / kLanes])); };
  };
  HWY_UNROLL(1)
  for (size_t left = args.runs / step; left != 0;
       --left, in += kBlock, out += kBlock, scales += step, zero_points += step) {
    body(in, out, each(scales), each(zero_points));
  }
}

// Calls body(in, out, scale, zero_point) for each block, where scale(i) and zero_point(i) give the vectors for the
// block's element i.
template <class In, class Out, class Body>
HWY_INLINE void ForEachScaledBlock(const MapArgs& args, size_t blocks, Body body) {
  if (kBlock > kLongestUnsharedBlock && blocks == kSharedBlocks) return ForEachSharedBlock<In, Out>(args, body);
  const size_t count = blocks * kBlock;
  HWY_ASSUME(count != 0);  // which lets the constants move out of the loop over runs too
  if (!args.is_constant(kScales)) {
    return ForEachRun<In, Out>(
        args, [&](const In* in, Out* out, const float* scales, const float* zero_points) HWY_ATTR {
          HWY_UNROLL(1)
          for (size_t start = 0; start != count; start += kBlock) {
            body(
                in + start, out + start, [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), scales + start + i); },
                [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), zero_points + start + i); });
          }
        });
  }
  ForEachRun<In, Out>(args, [&](const In* in, Out* out, const float* scales, const float* zero_points) HWY_ATTR {
    const auto always = [](const float* value) HWY_ATTR {
      return [v = hn::Set(DF(), LoadUnaligned(value))](size_t) HWY_ATTR { return v; };
    };
    const auto scale = always(scales);
    const auto zero_point = always(zero_points);
    HWY_UNROLL(1)
    for (size_t start = 0; start != count; start += kBlock) body(in + start, out + start, scale, zero_point);
  });
}

// The same with one copy of `body`, which reads constant parameters from memory too. Only short runs notice.
template <class In, class Out, class Body>
HWY_INLINE void ForEachScaledBlockCompactly(const MapArgs& args, size_t blocks, Body body) {
  const size_t count = blocks * kBlock;
  HWY_ASSUME(count != 0);
  const bool is_constant = args.is_constant(kScales);
  const size_t step = is_constant ? 0 : kBlock;
  float constants[2 * kBlock];
  ForEachRun<In, Out>(args, [&](const In* in, Out* out, const float* scales, const float* zero_points) HWY_ATTR {
    if (is_constant) {
      const VF scale = hn::Set(DF(), LoadUnaligned(scales));
      const VF zero_point = hn::Set(DF(), LoadUnaligned(zero_points));
      ForEachVector([&](size_t i) HWY_ATTR {
        hn::StoreU(scale, DF(), constants + i);
        hn::StoreU(zero_point, DF(), constants + kBlock + i);
      });
      scales = constants;
      zero_points = constants + kBlock;
    }
    HWY_UNROLL(1)
    for (size_t start = 0; start != count; start += kBlock, scales += step, zero_points += step) {
      body(
          in + start, out + start, [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), scales + i); },
          [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), zero_points + i); });
    }
  });
}

using Arithmetic = VF (*)(VF values, VF scales, VF zero_points);

HWY_INLINE VF DivideAndShift(VF values, VF scales, VF zero_points) {
  return hn::Add(hn::Div(values, scales), zero_points);
}

template <class Codec, Arithmetic kArithmetic = &DivideAndShift>
void Quantize(const MapArgs& args, size_t blocks) {
  using Code = Codec::Stored;
  const auto body = [](const float* x, Code* y, auto scale, auto zero_point) HWY_ATTR {
    PrefetchValues(x);
    Codec::template Encode<Overflow::kSaturate>(
        y, [&](size_t i) HWY_ATTR { return kArithmetic(hn::LoadU(DF(), x + i), scale(i), zero_point(i)); });
  };
  if constexpr (HWY_ARCH_WASM) {
    ForEachScaledBlockCompactly<float, Code>(args, blocks, body);
  } else {
    ForEachScaledBlock<float, Code>(args, blocks, body);
  }
}

template <class Codec, Arithmetic kArithmetic>
void Dequantize(const MapArgs& args, size_t blocks) {
  using Code = Codec::Stored;
  ForEachScaledBlock<Code, float>(args, blocks, [](const Code* codes, float* y, auto scale, auto zero_point) HWY_ATTR {
    Codec::Decode(codes,
                  [&](size_t i, VF q) HWY_ATTR { hn::StoreU(kArithmetic(q, scale(i), zero_point(i)), DF(), y + i); });
  });
}

template <class In, class Out>
constexpr MapKernel ScaledKernel(MapKernel::Blocks run_blocks) {
  return KernelFrom<Out, In, float, float>(run_blocks, kBlock, ConstantInputs::kAllButFirst);
}

template <class Codec, Arithmetic kArithmetic = &DivideAndShift>
inline constexpr MapKernel kQuantize = ScaledKernel<float, typename Codec::Stored>(&Quantize<Codec, kArithmetic>);

template <class Codec, Arithmetic kArithmetic>
inline constexpr MapKernel kDequantize = ScaledKernel<typename Codec::Stored, float>(&Dequantize<Codec, kArithmetic>);

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
