#include "simd/convert_kernels.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/convert_kernels.cc"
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

template <class Codec>
HWY_INLINE void Decode(const typename Codec::Stored* in, float* out) {
  Codec::Decode(in, [&](size_t i, VF values) HWY_ATTR { hn::StoreU(values, DF(), out + i); });
}

template <class Codec, Overflow kOverflow>
HWY_INLINE void Encode(const float* in, typename Codec::Stored* out) {
  Codec::template Encode<kOverflow>(out, [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), in + i); });
}

template <class Codec>
constexpr MapKernel kDecode = BlockKernel<typename Codec::Stored, float, kBlock, &Decode<Codec>>();

template <class Codec, Overflow kOverflow = Overflow::kSpecial>
constexpr MapKernel kEncode = BlockKernel<float, typename Codec::Stored, kBlock, &Encode<Codec, kOverflow>>();

// One of Highway's own conversions, to a type that is no narrower. From a float to an integer they truncate and
// saturate, and NaN gives 0 on every CPU but x86.
template <class D, class V>
HWY_INLINE hn::Vec<D> Converted(D d, V values) {
  using From = hn::TFromV<V>;
  using To = hn::TFromD<D>;
  if constexpr (HWY_ARCH_X86 && hwy::IsFloat<From>() && !hwy::IsFloat<To>()) values = ZeroIfNaN(values);
  if constexpr (sizeof(To) == sizeof(From)) {
    return hn::ConvertTo(d, values);
  } else {
    return hn::PromoteTo(d, values);
  }
}

template <class From, class To>
HWY_INLINE void Convert(const From* in, To* out) {
  const hn::ScalableTag<To> d;
  hn::StoreU(Converted(d, hn::LoadU(hn::Rebind<From, decltype(d)>(), in)), d, out);
}

template <class From, class To>
constexpr MapKernel kConvert = VectorKernel<From, To, kLanesOf<To>, &Convert<From, To>>();

using DD = hn::ScalableTag<double>;
using VD = hn::Vec<DD>;

// The low halves of the 64-bit lanes of two vectors.
template <class V>
HWY_INLINE VI LowHalves(V first, V second) {
  return hn::ConcatEven(DI(), hn::BitCast(DI(), second), hn::BitCast(DI(), first));
}

template <class To>
HWY_INLINE VD WholeInRangeOf(const double* in) {
  const VD lowest = Constant(DD(), static_cast<double>(hwy::LimitsMin<To>()));
  const VD highest = Constant(DD(), static_cast<double>(hwy::LimitsMax<To>()));
  return hn::Trunc(hn::Clamp(ZeroIfNaN(hn::LoadU(DD(), in)), lowest, highest));
}

// x86 gives the lowest integer for whatever is out of range, and looking for that is cheaper than saturating. Writes
// nothing if it is there.
template <class To>
HWY_INLINE bool TryTruncateInRange(const float* in, To* out) {
  VI ints[kBlockVectors];
  ForEachVector([&](size_t i) HWY_ATTR { ints[i / kLanes] = hn::ConvertInRangeTo(DI(), hn::LoadU(DF(), in + i)); });
  const VI least = hn::Min(hn::Min(ints[0], ints[1]), hn::Min(ints[2], ints[3]));
  if (!hn::AllFalse(DI(), hn::Eq(least, Ints(hwy::LimitsMin<int32_t>())))) return false;
  StoreInts(out, [&](size_t i) HWY_ATTR { return ints[i / kLanes]; });
  return true;
}

// To an integer of at most 32 bits: a float truncates and saturates, and a wider integer wraps.
template <class From, class To>
HWY_INLINE void Narrow(const From* in, To* out) {
  if constexpr (HWY_ARCH_X86 && std::is_same_v<From, float>) {
    if (HWY_LIKELY(TryTruncateInRange(in, out))) return;
  }
  constexpr size_t kHalf = kLanes / 2;
  using Stored = std::conditional_t<sizeof(To) == sizeof(int32_t), int32_t, To>;
  StoreInts(reinterpret_cast<Stored*>(out), [&](size_t i) HWY_ATTR {
    if constexpr (std::is_same_v<From, float>) {
      return Converted(DI(), hn::LoadU(DF(), in + i));
    } else if constexpr (std::is_same_v<From, double>) {
      const VD shifter = Constant(DD(), kIntegerShifter);
      return LowHalves(hn::Add(WholeInRangeOf<To>(in + i), shifter),
                       hn::Add(WholeInRangeOf<To>(in + i + kHalf), shifter));
    } else if constexpr (sizeof(From) == sizeof(int64_t)) {
      const hn::ScalableTag<From> d;
      return hn::And(LowHalves(hn::LoadU(d, in + i), hn::LoadU(d, in + i + kHalf)),
                     Ints(static_cast<int32_t>(hwy::LimitsMax<To>())));
    } else {
      return hn::And(LoadInts(in + i), Ints(hwy::LimitsMax<To>()));
    }
  });
}

template <class From, class To>
constexpr MapKernel kNarrow = BlockKernel<From, To, kBlock, &Narrow<From, To>>();

inline constexpr bool kConvertsInt64 = (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) || HWY_ARCH_ARM_A64;

// Without an instruction for it, each half of the integer is shifted out of a float of its own.
template <class To>
HWY_INLINE void Float64ToInt64(const double* in, To* out) {
  if constexpr (kConvertsInt64) return Convert(in, out);
  const hn::ScalableTag<To> d;
  const VD shifter = Constant(DD(), kIntegerShifter);
  const VD whole = WholeInRangeOf<To>(in);
  const VD high = hn::Add(hn::Mul(whole, Constant(DD(), 0x1p-32)), shifter);
  const VD low = hn::Add(hn::Sub(whole, hn::Mul(hn::Sub(high, shifter), Constant(DD(), 0x1p32))), shifter);
  const auto sum =
      hn::Add(hn::ShiftLeft<32>(hn::BitCast(d, high)), hn::Sub(hn::BitCast(d, low), hn::BitCast(d, shifter)));
  // As a float, the largest integer is one too large.
  const auto is_largest = hn::Eq(whole, Constant(DD(), static_cast<double>(hwy::LimitsMax<To>())));
  hn::StoreU(hn::Add(sum, hn::BitCast(d, hn::VecFromMask(DD(), is_largest))), d, out);
}

// Most 64-bit integers are small enough for kIntegerShifter. This converts a block of those, and leaves any other block
// to `kAnyValues`.
template <class From, class To, void (*kAnyValues)(const From*, To*)>
HWY_INLINE void ShiftIfSmall(const From* in, To* out) {
  constexpr size_t kStep = kLanesOf<double>;
  if constexpr (!kConvertsInt64) {
    const hn::ScalableTag<uint64_t> d;
    const VD shifter = Constant(DD(), kIntegerShifter);
    const auto shifter_bits = hn::BitCast(d, shifter);
    // The sums of a small number and the shifter all have the same exponent.
    hn::Vec<decltype(d)> sums[kBlockVectors];
    auto changed = hn::Zero(d);
    HWY_UNROLL(4)
    for (size_t i = 0; i < kBlockVectors; ++i) {
      const auto values = hn::LoadU(hn::ScalableTag<From>(), in + (i * kStep));
      if constexpr (hwy::IsFloat<From>()) {
        sums[i] = hn::BitCast(d, hn::Add(hn::Trunc(values), shifter));
      } else {
        sums[i] = hn::Add(hn::BitCast(d, values), shifter_bits);
      }
      changed = hn::Or(changed, hn::Xor(sums[i], shifter_bits));
    }
    if (HWY_LIKELY(hn::AllTrue(d, hn::Eq(hn::ShiftRight<hwy::MantissaBits<double>()>(changed), hn::Zero(d))))) {
      HWY_UNROLL(4)
      for (size_t i = 0; i < kBlockVectors; ++i) {
        const hn::ScalableTag<To> d_to;
        hn::StoreU(hn::Sub(hn::BitCast(d_to, sums[i]), hn::BitCast(d_to, shifter)), d_to, out + (i * kStep));
      }
      return;
    }
  }
  HWY_UNROLL(kConvertsInt64 ? kBlockVectors : 1)
  for (size_t i = 0; i < kBlockVectors * kStep; i += kStep) kAnyValues(in + i, out + i);
}

template <class From, class To, void (*kAnyValues)(const From*, To*)>
constexpr MapKernel kShiftIfSmall = BlockKernel<From, To, kBlockOf<double>, &ShiftIfSmall<From, To, kAnyValues>>();

template <class T>
HWY_INLINE void RealPart(const Complex<T>* in, T* out) {
  const hn::ScalableTag<T> d;
  hn::StoreU(hn::ConcatEven(d, hn::LoadU(d, PartsOf(in) + kLanesOf<T>), hn::LoadU(d, PartsOf(in))), d, out);
}

template <class T>
HWY_INLINE void WithZeroImaginary(const T* in, Complex<T>* out) {
  const hn::ScalableTag<T> d;
  hn::StoreInterleaved2(hn::LoadU(d, in), hn::Zero(d), d, PartsOf(out));
}

template <class T>
constexpr MapKernel kRealPart = VectorKernel<Complex<T>, T, kLanesOf<T>, &RealPart<T>>();

template <class T>
constexpr MapKernel kToComplex = VectorKernel<T, Complex<T>, kLanesOf<T>, &WithZeroImaginary<T>>();

// Clears the low kDropped bits, and sets the next one if any of them was set.
template <int kDropped, class V>
HWY_INLINE V RoundToOdd(V bits) {
  const auto dropped = Constant(hn::DFromV<V>(), (hn::TFromV<V>{1} << kDropped) - 1);
  return hn::AndNot(dropped, hn::Or(bits, hn::Add(hn::And(bits, dropped), dropped)));
}

// Rounding to odd keeps 16 significant bits: enough for every narrower float, and few enough to be exact among the
// float32 subnormals that bfloat16 can tell from zero.
template <bool kToOdd>
HWY_INLINE void Float64ToFloat32(const double* in, float* out) {
  const auto half = [in](size_t i) HWY_ATTR {
    const auto bits = hn::BitCast(hn::RebindToUnsigned<DD>(), hn::LoadU(DD(), in + i));
    return hn::DemoteTo(hn::Half<DF>(), hn::BitCast(DD(), kToOdd ? RoundToOdd<53 - 16>(bits) : bits));
  };
  hn::StoreU(hn::Combine(DF(), half(kLanes / 2), half(0)), DF(), out);
}

template <class T>
HWY_INLINE void Int64ToOdd(const T* in, double* out) {
  const hn::ScalableTag<T> d;
  const hn::RebindToFloat<decltype(d)> d_to;
  const auto values = hn::LoadU(d, in);
  const auto nearest = hn::ConvertTo(d_to, values);
  const auto is_exact = hn::Lt(hn::Abs(nearest), Constant(d_to, 0x1p53));
  hn::StoreU(hn::IfThenElse(is_exact, nearest, hn::ConvertTo(d_to, RoundToOdd<64 - 53>(values))), d_to, out);
}

// A saturating pack keeps a non-zero number non-zero, so each one halves the width of an element.
template <size_t kSize, class V>
HWY_INLINE VI8 PackedBits(const int8_t* in, V mask) {
  if constexpr (kSize == 1) {
    return hn::And(hn::LoadU(DI8(), in), hn::BitCast(DI8(), mask));
  } else {
    const auto half = [&](size_t offset)
                          HWY_ATTR { return hn::BitCast(DI16(), PackedBits<kSize / 2>(in + offset, mask)); };
    return hn::OrderedDemote2To(DI8(), half(0), half(kBlock * kSize / 2));
  }
}

template <size_t kSize>
struct Bytes {
  int8_t bytes[kSize];
};

// `kMask` has the bits that count in each 64 of them: all but the signs of floats.
template <size_t kSize, uint64_t kMask>
HWY_INLINE void NonZero(const Bytes<kSize>* in, int8_t* out) {
  const VI8 bits = PackedBits<kSize>(reinterpret_cast<const int8_t*>(in), Constant(hn::ScalableTag<uint64_t>(), kMask));
  hn::StoreU(hn::IfThenZeroElse(hn::Eq(bits, hn::Zero(DI8())), Constant(DI8(), 1)), DI8(), out);
}

template <size_t kSize, uint64_t kMask = ~uint64_t{0}>
constexpr MapKernel kNonZero = BlockKernel<Bytes<kSize>, int8_t, kBlock, &NonZero<kSize, kMask>>();

HWY_INLINE void Float64Signs(const double* in, int8_t* out) {
  const auto flags = [in](size_t i)
                         HWY_ATTR { return hn::VecFromMask(DD(), hn::Gt(hn::LoadU(DD(), in + i), hn::Zero(DD()))); };
  StoreInts(out, [&](size_t i) HWY_ATTR { return LowHalves(flags(i), flags(i + (kLanes / 2))); });
}

MapKernel ToFloat32(DType from) {
  switch (from) {
    case kInt8:
      return kDecode<IntegerCodec<int8_t>>;
    case kUint8:
      return kDecode<IntegerCodec<uint8_t>>;
    case kInt16:
      return kDecode<IntegerCodec<int16_t>>;
    case kUint16:
      return kDecode<IntegerCodec<uint16_t>>;
    case kInt32:
      return kDecode<IntegerCodec<int32_t>>;
    case kUint32:
      return kConvert<uint32_t, float>;
    case kFloat16:
      return kDecode<Float16Codec>;
    case kBFloat16:
      return kDecode<BFloat16Codec>;
    case kFloat8E4M3:
      return kDecode<Float8E4M3Codec>;
    case kFloat8E5M2:
      return kDecode<Float8E5M2Codec>;
    case kHiFloat8:
      return kDecode<HiFloat8Codec>;
    case kFloat64:
      return VectorKernel<double, float, kLanes, &Float64ToFloat32<false>>();
    case kFloat8E8M0:
      return kDecode<Float8E8M0Codec>;
    case kComplex64:
      return kRealPart<float>;
    default:
      return {};
  }
}

template <class From>
MapKernel ToInteger(DType to) {
  switch (to) {
    case kInt8:
      return kNarrow<From, int8_t>;
    case kUint8:
      return kNarrow<From, uint8_t>;
    case kInt16:
      return kNarrow<From, int16_t>;
    case kUint16:
      return kNarrow<From, uint16_t>;
    case kInt32:
      return kNarrow<From, int32_t>;
    case kUint32:
      if constexpr (std::is_same_v<From, float>) {
        return kConvert<float, uint32_t>;
      } else {
        return kNarrow<double, uint32_t>;
      }
    default:
      return {};
  }
}

MapKernel FromFloat32(DType to) {
  switch (to) {
    case kFloat16:
      return kEncode<Float16Codec>;
    case kBFloat16:
      return kEncode<BFloat16Codec>;
    case kFloat8E4M3:
      return kEncode<Float8E4M3Codec>;
    case kFloat8E5M2:
      return kEncode<Float8E5M2Codec>;
    case kHiFloat8:
      return kEncode<HiFloat8Codec>;
    case kFloat8E8M0:
      return kEncode<Float8E8M0Codec>;
    case kFloat4E2M1:
      return kEncode<Float4E2M1Codec, Overflow::kSaturate>;
#if !HWY_ARCH_WASM
    case kFloat4E1M2:
      return kEncode<Float4E1M2Codec, Overflow::kSaturate>;
#endif
    case kBit:
      return kEncode<SignCodec>;
    case kFloat64:
      return kConvert<float, double>;
    case kComplex64:
      return kToComplex<float>;
    default:
      return ToInteger<float>(to);
  }
}

MapKernel ToFloat64(DType from) {
  switch (from) {
    case kInt32:
      return kConvert<int32_t, double>;
    case kUint32:
      return kConvert<uint32_t, double>;
    case kInt64:
      return kShiftIfSmall<int64_t, double, &Convert<int64_t, double>>;
    case kUint64:
      return BlockKernel<uint64_t, double, kLanesOf<double>, &Convert<uint64_t, double>>();
    case kComplex128:
      return kRealPart<double>;
    default:
      return {};
  }
}

MapKernel FromFloat64(DType to) {
  switch (to) {
    case kInt64:
      return kShiftIfSmall<double, int64_t, &Float64ToInt64<int64_t>>;
    case kUint64:
      return BlockKernel<double, uint64_t, kLanesOf<double>, &Float64ToInt64<uint64_t>>();
    case kComplex128:
      return kToComplex<double>;
    case kBit:
      return BlockKernel<double, int8_t, kBlock, &Float64Signs>();
    default:
      return ToInteger<double>(to);
  }
}

// Only widening depends on a sign, and only on that of the source.
template <class From, size_t kSize>
constexpr MapKernel Resized() {
  using Unsigned = hwy::UnsignedFromSize<kSize>;
  if constexpr (kSize == sizeof(From)) {
    return {};
  } else if constexpr (kSize < sizeof(From)) {
    return kNarrow<hwy::MakeUnsigned<From>, Unsigned>;
  } else {
    return kConvert<From, std::conditional_t<hwy::IsSigned<From>(), hwy::MakeSigned<Unsigned>, Unsigned>>;
  }
}

template <class From>
MapKernel ResizeTo(DType to) {
  static constexpr MapKernel kByLog2Size[] = {Resized<From, 1>(), Resized<From, 2>(), Resized<From, 4>(),
                                              Resized<From, 8>()};
  return kIntegers.Has(to) ? kByLog2Size[std::countr_zero(SizeOf(to))] : MapKernel{};
}

MapKernel Resize(DType from, DType to) {
  switch (from) {
    case kInt8:
      return ResizeTo<int8_t>(to);
    case kUint8:
      return ResizeTo<uint8_t>(to);
    case kInt16:
      return ResizeTo<int16_t>(to);
    case kUint16:
      return ResizeTo<uint16_t>(to);
    case kInt32:
      return ResizeTo<int32_t>(to);
    case kUint32:
      return ResizeTo<uint32_t>(to);
    case kInt64:
    case kUint64:
      return ResizeTo<uint64_t>(to);
    default:
      return {};
  }
}

MapKernel ToBool(DType from) {
  switch (from) {
    case kFloat8E4M3:
    case kFloat8E5M2:
      return kNonZero<1, 0x7F7F'7F7F'7F7F'7F7F>;
    case kFloat16:
    case kBFloat16:
      return kNonZero<2, 0x7FFF'7FFF'7FFF'7FFF>;
    case kFloat32:
      return kNonZero<4, 0x7FFF'FFFF'7FFF'FFFF>;
    case kComplex64:
      return kNonZero<8, 0x7FFF'FFFF'7FFF'FFFF>;
    case kFloat64:
      return kNonZero<8, 0x7FFF'FFFF'FFFF'FFFF>;
    case kComplex128:
      return kNonZero<16, 0x7FFF'FFFF'FFFF'FFFF>;
    default:
      break;
  }
  if (!kIntegers.Has(from) && from != kBool && from != kHiFloat8) return {};
  static constexpr MapKernel kByLog2Size[] = {kNonZero<1>, kNonZero<2>, kNonZero<4>, kNonZero<8>};
  return kByLog2Size[std::countr_zero(SizeOf(from))];
}

MapKernel NarrowToOdd(DType from) {
  switch (from) {
    case kInt64:
      return kShiftIfSmall<int64_t, double, &Int64ToOdd<int64_t>>;
    case kUint64:
      return BlockKernel<uint64_t, double, kLanesOf<double>, &Int64ToOdd<uint64_t>>();
    case kFloat64:
      return VectorKernel<double, float, kLanes, &Float64ToFloat32<true>>();
    default:
      return {};
  }
}

}  // namespace

const ConvertKernels* ConvertTable() {
  static constexpr ConvertKernels kTable = {
      .to_float32 = &ToFloat32,
      .from_float32 = &FromFloat32,
      .to_float64 = &ToFloat64,
      .from_float64 = &FromFloat64,
      .resize = &Resize,
      .to_bool = &ToBool,
      .narrow_to_odd = &NarrowToOdd,
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(ConvertKernels, ConvertTable)
#endif
