// How a block of each narrow dtype turns into float32 vectors and back.
//
// Decode(in, put) calls put(i, floats) for each vector of a block, i being its first element. Encode(out, get) stores
// the block whose vectors get(i) gives. Callers pass lambdas, so that their arithmetic happens in registers.
#if defined(LANEOPS_SIMD_CODECS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_CODECS_INL_H_
#undef LANEOPS_SIMD_CODECS_INL_H_
#else
#define LANEOPS_SIMD_CODECS_INL_H_
#endif

#include <array>
#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

using DF = hn::ScalableTag<float>;
using DI = hn::ScalableTag<int32_t>;
using DI16 = hn::ScalableTag<int16_t>;
using DI8 = hn::ScalableTag<int8_t>;
using VF = hn::Vec<DF>;
using VI = hn::Vec<DI>;
using VI16 = hn::Vec<DI16>;
using VI8 = hn::Vec<DI8>;

inline constexpr size_t kLanes = kLanesOf<float>;
inline constexpr size_t kBlock = kBlockOf<float>;

inline constexpr int kFloatFraction = 23;
inline constexpr int32_t kFloatBias = 127;
inline constexpr int32_t kFloatInfinity = 0x7F800000;
inline constexpr int32_t kFloatMagnitude = 0x7FFFFFFF;

inline constexpr bool kConvertsFloat16 = (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || HWY_ARCH_ARM_A64;

// What becomes of a value that the dtype cannot hold.
enum class Overflow : uint8_t {
  kSpecial,   // as in a cast: infinity or NaN
  kSaturate,  // as in quantize: the largest finite value, and 0 for NaN
};

HWY_INLINE VI Ints(int32_t value) { return Constant(DI(), value); }
HWY_INLINE VI BitsOf(VF floats) { return hn::BitCast(DI(), floats); }
HWY_INLINE VF FloatsOf(VI bits) { return hn::BitCast(DF(), bits); }
HWY_INLINE VF PowerOfTwo(int exponent) { return FloatsOf(Ints((exponent + kFloatBias) << kFloatFraction)); }

template <class V>
HWY_INLINE V ZeroIfNaN(V values) {
  return hn::IfThenElseZero(hn::Eq(values, values), values);
}

template <class T>
HWY_INLINE VI LoadInts(const T* in) {
  const hn::Rebind<T, DI> d;
  if constexpr (sizeof(T) == sizeof(int32_t)) {
    return hn::BitCast(DI(), hn::LoadU(d, in));
  } else {
    return hn::PromoteTo(DI(), hn::LoadU(d, in));
  }
}

// Wide x86 vectors pack within each 16 bytes. Restoring the order once, after the last pack, saves shuffles.
inline constexpr bool kPacksOutOfOrder = HWY_ARCH_X86 && HWY_MAX_BYTES > 16;

// Halves the lanes of two vectors, saturating.
template <class D, class V>
HWY_INLINE hn::Vec<D> Pack(D d, V a, V b) {
  return kPacksOutOfOrder ? hn::ReorderDemote2To(d, a, b) : hn::OrderedDemote2To(d, a, b);
}

template <class T>
HWY_INLINE hn::Vec<hn::ScalableTag<T>> PackBytes(VI a, VI b, VI c, VI d) {
  return Pack(hn::ScalableTag<T>(), Pack(DI16(), a, b), Pack(DI16(), c, d));
}

// Stores the bytes that two rounds of Pack have made of a block.
template <class V, class T>
HWY_INLINE void StorePacked(V bytes, T* out) {
  const hn::ScalableTag<T> d;
  if constexpr (kPacksOutOfOrder) {
    static constexpr auto kOrder = [] {
      std::array<int32_t, kLanes> order = {};
      for (size_t i = 0; i < kLanes; ++i) order[i] = static_cast<int32_t>((i % (kLanes / 4) * 4) + (i / (kLanes / 4)));
      return order;
    }();
    const auto order = hn::IndicesFromVec(DI(), hn::LoadU(DI(), kOrder.data()));
    bytes = hn::BitCast(d, hn::TableLookupLanes(hn::BitCast(DI(), bytes), order));
  }
  hn::StoreU(bytes, d, out);
}

// Stores a block of the int32 vectors that get(i) gives, saturating.
template <class T, class Get>
HWY_INLINE void StoreInts(T* out, Get get) {
  const hn::ScalableTag<T> d;
  const VI v0 = get(0);
  const VI v1 = get(kLanes);
  const VI v2 = get(2 * kLanes);
  const VI v3 = get(3 * kLanes);
  if constexpr (sizeof(T) == 1) {
    StorePacked(PackBytes<T>(v0, v1, v2, v3), out);
  } else if constexpr (sizeof(T) == 2) {
    hn::StoreU(hn::OrderedDemote2To(d, v0, v1), d, out);
    hn::StoreU(hn::OrderedDemote2To(d, v2, v3), d, out + (2 * kLanes));
  } else {
    hn::StoreU(v0, d, out);
    hn::StoreU(v1, d, out + kLanes);
    hn::StoreU(v2, d, out + (2 * kLanes));
    hn::StoreU(v3, d, out + (3 * kLanes));
  }
}

template <class Fn>
HWY_INLINE void ForEachVector(Fn fn) {
  HWY_UNROLL(4)
  for (size_t i = 0; i < kBlock; i += kLanes) fn(i);
}

struct Float32Codec {
  using Stored = float;

  template <class Put>
  static HWY_INLINE void Decode(const float* in, Put put) {
    ForEachVector([&](size_t i) HWY_ATTR { put(i, hn::LoadU(DF(), in + i)); });
  }
};

// Signed or unsigned up to 16 bits, or int32. Encoding rounds to nearest, as quantize does; a cast truncates instead.
template <class T>
struct IntegerCodec {
  using Stored = T;

  template <class Put>
  static HWY_INLINE void Decode(const T* in, Put put) {
    ForEachVector([&](size_t i) HWY_ATTR { put(i, hn::ConvertTo(DF(), LoadInts(in + i))); });
  }

  template <Overflow kOverflow, class Get>
  static HWY_INLINE void Encode(T* out, Get get) {
    static_assert(kOverflow == Overflow::kSaturate);
    StoreInts(out, [&](size_t i) HWY_ATTR {
      const VF values = ZeroIfNaN(get(i));
      if constexpr (sizeof(T) == sizeof(int32_t)) {
        return hn::NearestInt(values);
      } else {
        // Adding 1.5 * 2^23 rounds into the low bits. A sum too large for that still has large bits, and saturates.
        const VF shifter = Constant(DF(), 0x1.8p23F);
        const VF lowest = Constant(DF(), hwy::LimitsMin<T>());
        return hn::Sub(BitsOf(hn::Add(hn::Max(values, lowest), shifter)), BitsOf(shifter));
      }
    });
  }
};

struct BFloat16Codec {
  using Stored = int16_t;

  template <class Put>
  static HWY_INLINE void Decode(const int16_t* in, Put put) {
    ForEachVector([&](size_t i) HWY_ATTR { put(i, FloatsOf(hn::ShiftLeft<16>(LoadInts(in + i)))); });
  }

  template <Overflow kOverflow, class Get>
  static HWY_INLINE void Encode(int16_t* out, Get get) {
    static_assert(kOverflow == Overflow::kSpecial);
    StoreInts(out, [&](size_t i) HWY_ATTR {
      const VF values = get(i);
      const VI odd = hn::And(hn::ShiftRight<16>(BitsOf(values)), Ints(1));
      const VI rounded = hn::ShiftRight<16>(hn::Add(hn::Add(BitsOf(values), Ints(0x7FFF)), odd));
      return hn::Or(rounded, BitsOf(hn::VecFromMask(DF(), hn::IsNaN(values))));  // all ones is a NaN
    });
  }
};

// What the top exponent of a float holds.
enum class TopExponent : uint8_t {
  kSpecials,     // infinity and NaNs
  kLastCodeNaN,  // numbers, and one NaN
  kNumbers,      // so that every encoding saturates
};

// A float laid out as IEEE 754 lays them out. One of 4 bits is only encoded here, to a byte for each code.
template <class Bits, int kExponent, int kFraction, TopExponent kTop>
struct MiniFloatCodec {
  using Stored = Bits;

  static constexpr int kShift = kFloatFraction - kFraction;
  static constexpr bool kHasInfinity = kTop == TopExponent::kSpecials;
  static constexpr int32_t kBias = HWY_MAX((1 << (kExponent - 1)) - 1, 1);
  static constexpr int32_t kMagnitude = (1 << (kExponent + kFraction)) - 1;
  static constexpr int32_t kSmallestNormalCode = 1 << kFraction;
  static constexpr int32_t kOverflowCode =
      kHasInfinity ? kMagnitude >> kFraction << kFraction : kMagnitude + (kTop == TopExponent::kNumbers ? 1 : 0);

  // The float32 bits of a normal code.
  static constexpr int32_t Widened(int32_t code) { return (code << kShift) + ((kFloatBias - kBias) << kFloatFraction); }

  // Takes magnitudes that were read as if normal. That gives a subnormal half the smallest normal plus half itself,
  // and undoing it makes only subnormals smaller. No float32 subnormal, which some CPUs are slow at, takes part.
  static HWY_INLINE VF MendSubnormals(VF as_normal) {
    return hn::Min(as_normal, hn::Sub(hn::Add(as_normal, as_normal), PowerOfTwo(1 - kBias)));
  }

  static HWY_INLINE VF ToFloats(VI sign_extended) {
    const VI shifted = hn::ShiftLeft<kShift>(sign_extended);
    const VI fields = hn::And(shifted, Ints(kMagnitude << kShift));
    VF magnitude;
    if constexpr (kHasInfinity) {
      // Aligning the top exponents carries infinities and NaNs over; the product then corrects the finite values.
      constexpr int32_t kToTop = 256 - (1 << kExponent);
      const VF aligned = FloatsOf(hn::Or(fields, Ints(kToTop << kFloatFraction)));
      magnitude = MendSubnormals(hn::Mul(aligned, PowerOfTwo(kFloatBias - kBias - kToTop)));
    } else {
      const VI is_nan = hn::VecFromMask(DI(), hn::Eq(fields, Ints(kMagnitude << kShift)));
      magnitude = hn::Or(MendSubnormals(FloatsOf(hn::Add(fields, Ints(Widened(0))))), FloatsOf(is_nan));
    }
    return OrSignOf(magnitude, FloatsOf(shifted));
  }

  // The code of each magnitude. It is added to a number whose last bit is worth one step of the result and whose low
  // bits already hold the result's exponent, so that the CPU's own rounding leaves the code there.
  template <Overflow kOverflow>
  static HWY_INLINE VI MagnitudeCodes(VF values) {
    constexpr int32_t kLargest = Widened(kOverflow == Overflow::kSaturate ? kOverflowCode - 1 : kOverflowCode);
    constexpr int32_t kSmallestNormal = Widened(kSmallestNormalCode);
    const VI magnitude = hn::Min(hn::And(BitsOf(values), Ints(kFloatMagnitude)), Ints(kLargest));
    const VI exponent = hn::Max(hn::And(magnitude, Ints(kFloatInfinity)), Ints(kSmallestNormal));
    const VI shifter = hn::Add(hn::Add(exponent, hn::ShiftRight<kShift>(exponent)),
                               Ints((kShift << kFloatFraction) - (kSmallestNormal >> kShift)));
    const VI codes = hn::And(BitsOf(hn::Add(FloatsOf(magnitude), FloatsOf(shifter))), Ints(kMagnitude));
    if constexpr (kOverflow == Overflow::kSaturate || !kHasInfinity) return codes;
    return hn::Or(codes, hn::IfThenElseZero(hn::RebindMask(DI(), hn::IsNaN(values)), Ints(1 << (kFraction - 1))));
  }

  // The same for two vectors of float16, on x86 and in WebAssembly. Their Min keeps a NaN, which the pack then
  // saturates to a code beyond all others.
  static HWY_INLINE VI16 HalfMagnitudeCodes(VF first, VF second) {
    const hn::RebindToUnsigned<DI16> du;
    const auto codes = [&](VF values) HWY_ATTR {
      constexpr int32_t kSmallestNormal = Widened(kSmallestNormalCode);
      const VF magnitude =
          hn::Min(FloatsOf(Ints(Widened(kOverflowCode))), hn::And(values, FloatsOf(Ints(kFloatMagnitude))));
      const auto exponent = hn::BitCast(du, hn::And(BitsOf(magnitude), Ints(kFloatInfinity)));
      const VI above_smallest = hn::BitCast(DI(), hn::SaturatedSub(exponent, hn::BitCast(du, Ints(kSmallestNormal))));
      const VI step = hn::Add(above_smallest, Ints(kSmallestNormal + (kShift << kFloatFraction)));
      return hn::Sub(BitsOf(hn::Add(magnitude, FloatsOf(hn::Add(step, hn::ShiftRight<kShift>(above_smallest))))), step);
    };
    const auto packed = hn::BitCast(du, hn::OrderedDemote2To(DI16(), codes(first), codes(second)));
    return hn::BitCast(DI16(), hn::Min(packed, Constant(du, kOverflowCode + (kSmallestNormalCode / 2))));
  }

  // Decodes a block of float16 by moving its fields, eight at a time, unless it has a subnormal, an infinity or a NaN.
  template <class Put>
  static HWY_INLINE bool TryDecodeOrdinary(const int16_t* in, Put put) {
    const hn::RebindToUnsigned<DI16> du;
    const VI16 first = hn::LoadU(DI16(), in);
    const VI16 second = hn::LoadU(DI16(), in + (2 * kLanes));
    // Doubling drops the sign, and taking one away wraps zero round to the top.
    const auto a = hn::BitCast(du, hn::Add(first, first));
    const auto b = hn::BitCast(du, hn::Add(second, second));
    const auto least = hn::Min(hn::Sub(a, Constant(du, 1)), hn::Sub(b, Constant(du, 1)));
    const auto excess = hn::Or(hn::SaturatedSub(Constant(du, (2 * kSmallestNormalCode) - 1), least),
                               hn::SaturatedSub(hn::Max(a, b), Constant(du, (2 * kOverflowCode) - 1)));
    if (HWY_UNLIKELY(!hn::AllBits0(du, excess))) return false;
    const auto widen = [&](size_t i, VI16 codes) HWY_ATTR {
      const VI16 low = hn::ShiftLeft<kShift>(codes);
      const VI16 high = hn::AndNot(Constant(DI16(), 0x7000), hn::ShiftRight<16 - kShift>(codes));
      const VF rebias = PowerOfTwo(kFloatBias - kBias);
      put(i, hn::Mul(hn::BitCast(DF(), hn::InterleaveWholeLower(DI16(), low, high)), rebias));
      put(i + kLanes, hn::Mul(hn::BitCast(DF(), hn::InterleaveWholeUpper(DI16(), low, high)), rebias));
    };
    widen(0, first);
    widen(2 * kLanes, second);
    return true;
  }

  template <class Put>
  static HWY_INLINE void Decode(const Bits* in, Put put) {
    if constexpr (sizeof(Bits) == 2 && !kConvertsFloat16) {
      if (TryDecodeOrdinary(in, put)) return;
    }
    ForEachVector([&](size_t i) HWY_ATTR {
      if constexpr (sizeof(Bits) == 2 && kConvertsFloat16) {
        const hn::Rebind<hwy::float16_t, DF> d_half;
        put(i, hn::PromoteTo(DF(), hn::BitCast(d_half, hn::LoadU(hn::Rebind<Bits, DF>(), in + i))));
      } else {
        put(i, ToFloats(LoadInts(in + i)));
      }
    });
  }

  template <Overflow kOverflow, class Get>
  static HWY_INLINE void Encode(Bits* out, Get get) {
    static_assert(kOverflow == Overflow::kSaturate || kTop != TopExponent::kNumbers);
    const hn::ScalableTag<Bits> d;
    const auto values = [&](size_t i)
                            HWY_ATTR { return kOverflow == Overflow::kSaturate ? ZeroIfNaN(get(i)) : get(i); };
    const auto codes = [](VF v) HWY_ATTR { return MagnitudeCodes<kOverflow>(v); };
    if constexpr (sizeof(Bits) == 1) {
      const VF v0 = values(0);
      const VF v1 = values(kLanes);
      const VF v2 = values(2 * kLanes);
      const VF v3 = values(3 * kLanes);
      // A saturating pack keeps each float's sign, which saves shifting it down.
      const VI8 signs = PackBytes<Bits>(BitsOf(v0), BitsOf(v1), BitsOf(v2), BitsOf(v3));
      const VI8 magnitudes = PackBytes<Bits>(codes(v0), codes(v1), codes(v2), codes(v3));
      if constexpr (kExponent + kFraction == 7) {
        StorePacked(OrSignOf(magnitudes, signs), out);
      } else {
        StorePacked(hn::OrAnd(magnitudes, hn::BroadcastSignBit(signs), Constant(DI8(), kMagnitude + 1)), out);
      }
    } else if constexpr (kConvertsFloat16) {
      const hn::Rebind<Bits, DF> d_bits;
      ForEachVector([&](size_t i) HWY_ATTR {
        hn::StoreU(hn::BitCast(d_bits, hn::DemoteTo(hn::Rebind<hwy::float16_t, DF>(), values(i))), d_bits, out + i);
      });
    } else {
      static_assert(kOverflow == Overflow::kSpecial);
      HWY_UNROLL(2)
      for (size_t i = 0; i < kBlock; i += 2 * kLanes) {
        const VF v0 = values(i);
        const VF v1 = values(i + kLanes);
        const VI16 signs = hn::OrderedDemote2To(d, BitsOf(v0), BitsOf(v1));
        hn::StoreU(OrSignOf(HalfMagnitudeCodes(v0, v1), signs), d, out + i);
      }
    }
  }
};

using Float16Codec = MiniFloatCodec<int16_t, 5, 10, TopExponent::kSpecials>;
using Float8E5M2Codec = MiniFloatCodec<int8_t, 5, 2, TopExponent::kSpecials>;
using Float8E4M3Codec = MiniFloatCodec<int8_t, 4, 3, TopExponent::kLastCodeNaN>;
using Float4E2M1Codec = MiniFloatCodec<int8_t, 2, 1, TopExponent::kNumbers>;
using Float4E1M2Codec = MiniFloatCodec<int8_t, 1, 2, TopExponent::kNumbers>;

// An exponent alone. Encoding rounds ties up, and gives NaN for whatever is not positive or is too large. As in
// ml_dtypes, all that lies between the two smallest values rounds up.
struct Float8E8M0Codec {
  using Stored = uint8_t;

  // The float32 bits of 2^-127, which code 0 stands for.
  static constexpr int32_t kSmallest = 1 << (kFloatFraction - 1);

  template <class Put>
  static HWY_INLINE void Decode(const uint8_t* in, Put put) {
    ForEachVector([&](size_t i) HWY_ATTR {
      const VI bits = hn::Max(hn::ShiftLeft<kFloatFraction>(LoadInts(in + i)), Ints(kSmallest));
      put(i, FloatsOf(hn::Or(bits, hn::VecFromMask(DI(), hn::Eq(bits, Ints(kFloatInfinity))))));
    });
  }

  template <Overflow kOverflow, class Get>
  static HWY_INLINE void Encode(uint8_t* out, Get get) {
    static_assert(kOverflow == Overflow::kSpecial);
    StoreInts(out, [&](size_t i) HWY_ATTR {
      const VI bits = BitsOf(get(i));
      const VI rounded = hn::ShiftRight<kFloatFraction>(hn::Add(hn::Min(bits, Ints(kFloatInfinity)), Ints(kSmallest)));
      const VI code = hn::IfThenZeroElse(hn::Le(bits, Ints(kSmallest)), rounded);
      return hn::IfThenElse(hn::Gt(bits, hn::Zero(DI())), code, Ints(0xFF));
    });
  }
};

// For the dtype bit: a byte of ones where the value is above zero, and else of zeros.
struct SignCodec {
  using Stored = int8_t;

  template <Overflow kOverflow, class Get>
  static HWY_INLINE void Encode(int8_t* out, Get get) {
    StoreInts(out, [&](size_t i) HWY_ATTR { return BitsOf(hn::VecFromMask(DF(), hn::Gt(get(i), hn::Zero(DF())))); });
  }
};

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
