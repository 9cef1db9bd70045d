#include "kernels/convert.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convert.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "kernels/codecs-inl.h"
#include "kernels/hifloat8-inl.h"
#include "kernels/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class Codec>
HWY_INLINE void Decode(const typename Codec::Stored* in, float* out) {
  Codec::Decode(in, [&](size_t i, VF values) HWY_ATTR { hn::StoreU(values, DF(), out + i); });
}

template <class Codec>
HWY_INLINE void Encode(const float* in, typename Codec::Stored* out) {
  Codec::template Encode<Overflow::kSpecial>(out, [&](size_t i) HWY_ATTR { return hn::LoadU(DF(), in + i); });
}

template <class Codec>
constexpr MapKernel kDecode = BlockKernel<typename Codec::Stored, float, kBlock, &Decode<Codec>>();

template <class Codec>
constexpr MapKernel kEncode = BlockKernel<float, typename Codec::Stored, kBlock, &Encode<Codec>>();

// One of Highway's own conversions. From a float to an integer they truncate and saturate.
template <class D, class V>
HWY_INLINE hn::Vec<D> Converted(D d, V values) {
  using From = hn::TFromV<V>;
  using To = hn::TFromD<D>;
  if constexpr (hwy::IsFloat<From>() && !hwy::IsFloat<To>()) values = ZeroIfNaN(values);
  if constexpr (sizeof(To) == sizeof(From)) {
    return hn::ConvertTo(d, values);
  } else if constexpr (sizeof(To) > sizeof(From)) {
    return hn::PromoteTo(d, values);
  } else if constexpr (hwy::IsFloat<From>()) {
    return hn::DemoteTo(d, values);
  } else {
    return hn::TruncateTo(d, values);
  }
}

template <class From, class To>
using Wider = std::conditional_t<(sizeof(From) > sizeof(To)), From, To>;

template <class From, class To>
HWY_INLINE void Convert(const From* in, To* out) {
  using D = hn::ScalableTag<Wider<From, To>>;
  const hn::Rebind<To, D> d_to;
  hn::StoreU(Converted(d_to, hn::LoadU(hn::Rebind<From, D>(), in)), d_to, out);
}

template <class From, class To>
constexpr MapKernel kConvert = VectorKernel<From, To, kLanesOf<Wider<From, To>>, &Convert<From, To>>();

// To an integer of 8 or 16 bits, through int32.
template <class From, class To>
HWY_INLINE void Truncate(const From* in, To* out) {
  const hn::ScalableTag<From> d;
  const hn::Rebind<int32_t, decltype(d)> d_int;
  const auto ints = [&](size_t i) HWY_ATTR { return Converted(d_int, hn::LoadU(d, in + i)); };
  StoreInts(out, [&](size_t i) HWY_ATTR {
    if constexpr (sizeof(From) == sizeof(int32_t)) {
      return ints(i);
    } else {
      return hn::Combine(DI(), ints(i + (kLanes / 2)), ints(i));
    }
  });
}

template <class From, class To>
constexpr MapKernel kTruncate = BlockKernel<From, To, kBlock, &Truncate<From, To>>();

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
  const auto dropped = hn::Set(hn::DFromV<V>(), (hn::TFromV<V>{1} << kDropped) - 1);
  return hn::AndNot(dropped, hn::Or(bits, hn::Add(hn::And(bits, dropped), dropped)));
}

// Keeps 16 significant bits: enough for every narrower float, and few enough to be exact among the float32 subnormals
// that bfloat16 can tell from zero.
HWY_INLINE void Float64ToOdd(const double* in, float* out) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<float, decltype(d)> d_to;
  const auto bits = hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), hn::LoadU(d, in));
  hn::StoreU(hn::DemoteTo(d_to, hn::BitCast(d, RoundToOdd<53 - 16>(bits))), d_to, out);
}

template <class T>
HWY_INLINE void Int64ToOdd(const T* in, double* out) {
  const hn::ScalableTag<T> d;
  const hn::RebindToFloat<decltype(d)> d_to;
  const auto values = hn::LoadU(d, in);
  const auto nearest = hn::ConvertTo(d_to, values);
  const auto is_exact = hn::Lt(hn::Abs(nearest), hn::Set(d_to, 0x1p53));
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
  const VI8 bits = PackedBits<kSize>(reinterpret_cast<const int8_t*>(in), hn::Set(hn::ScalableTag<uint64_t>(), kMask));
  hn::StoreU(hn::IfThenZeroElse(hn::Eq(bits, hn::Zero(DI8())), hn::Set(DI8(), 1)), DI8(), out);
}

template <size_t kSize, uint64_t kMask = ~uint64_t{0}>
constexpr MapKernel kNonZero = BlockKernel<Bytes<kSize>, int8_t, kBlock, &NonZero<kSize, kMask>>();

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
      return kConvert<double, float>;
    default:
      return kRealPart<float>;
  }
}

template <class From>
MapKernel ToInteger(DType to) {
  switch (to) {
    case kInt8:
      return kTruncate<From, int8_t>;
    case kUint8:
      return kTruncate<From, uint8_t>;
    case kInt16:
      return kTruncate<From, int16_t>;
    case kUint16:
      return kTruncate<From, uint16_t>;
    case kInt32:
      return kConvert<From, int32_t>;
    default:
      return kConvert<From, uint32_t>;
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
      return kConvert<int64_t, double>;
    case kUint64:
      return kConvert<uint64_t, double>;
    default:
      return kRealPart<double>;
  }
}

MapKernel FromFloat64(DType to) {
  switch (to) {
    case kInt64:
      return kConvert<double, int64_t>;
    case kUint64:
      return kConvert<double, uint64_t>;
    case kComplex128:
      return kToComplex<double>;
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
  } else if constexpr (kSize > sizeof(From) && hwy::IsSigned<From>()) {
    return kConvert<From, hwy::MakeSigned<Unsigned>>;
  } else {
    return kConvert<hwy::MakeUnsigned<From>, Unsigned>;
  }
}

template <class From>
MapKernel ResizeTo(DType to) {
  static constexpr MapKernel kByLog2Size[] = {Resized<From, 1>(), Resized<From, 2>(), Resized<From, 4>(),
                                              Resized<From, 8>()};
  return kByLog2Size[std::countr_zero(SizeOf(to))];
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
    default:
      return ResizeTo<uint64_t>(to);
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
  static constexpr MapKernel kByLog2Size[] = {kNonZero<1>, kNonZero<2>, kNonZero<4>, kNonZero<8>};
  return kByLog2Size[std::countr_zero(SizeOf(from))];
}

MapKernel NarrowToOdd(DType from) {
  switch (from) {
    case kInt64:
      return VectorKernel<int64_t, double, kLanesOf<double>, &Int64ToOdd<int64_t>>();
    case kUint64:
      return VectorKernel<uint64_t, double, kLanesOf<double>, &Int64ToOdd<uint64_t>>();
    default:
      return VectorKernel<double, float, kLanesOf<double>, &Float64ToOdd>();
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
namespace laneops {

HWY_EXPORT(ConvertTable);
const ConvertKernels& SelectConvertKernels() { return *HWY_DYNAMIC_DISPATCH(ConvertTable)(); }

}  // namespace laneops
#endif
