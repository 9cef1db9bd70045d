// The codec of HiFloat8, whose fraction narrows as its exponent E moves away from 0. The work is done on bytes, a
// whole block at a time, by table look-ups.
//
//   low 7 bits   |E|        fraction bits     (s = 1 makes E negative)
//   0001 mmm     0          3
//   001s mmm     1          3
//   01se mmm     2 + e      3
//   10see mm     4 + ee     2
//   11seee m     8 + eee    1
//   0000 eee     23 - eee   0                 (E is negative; eee = 0 is zero, or NaN with the sign bit)
#if defined(LANEOPS_SIMD_HIFLOAT8_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_HIFLOAT8_INL_H_
#undef LANEOPS_SIMD_HIFLOAT8_INL_H_
#else
#define LANEOPS_SIMD_HIFLOAT8_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "simd/codecs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

class HiFloat8Codec {
 public:
  using Stored = int8_t;

  template <class Put>
  static HWY_INLINE void Decode(const int8_t* in, Put put) {
    alignas(16) static constexpr int8_t kNear[16] = {0, 0, 1, -1, 2, 3, -2, -3, 4, 5, 6, 7, -4, -5, -6, -7};
    alignas(16) static constexpr int8_t kFar[16] = {8, 9, 10, 11, 12, 13, 14, 15, -8, -9, -10, -11, -12, -13, -14, -15};

    const VI8 signed_code = hn::LoadU(DI8(), in);
    const VI8 code = hn::And(signed_code, Bytes(0x7F));
    const auto has_two_bits = hn::Gt(code, Bytes(0x3F));
    const auto has_one_bit = hn::Gt(code, Bytes(0x5F));
    const auto has_no_bits = hn::Lt(code, Bytes(0x08));

    // Shifting left until the fraction has three bits puts the exponent's field above it.
    VI8 aligned = hn::Add(code, hn::IfThenElseZero(has_two_bits, code));
    aligned = hn::Add(aligned, hn::IfThenElseZero(has_one_bit, aligned));
    const VI8 field =
        hn::Or(ShiftBytesRight<3>(aligned, 0x0F), hn::IfThenElseZero(hn::AndNot(has_one_bit, has_two_bits), Bytes(8)));
    VI8 exponent = hn::IfThenElse(has_one_bit, LookUp(kFar, field), LookUp(kNear, field));
    exponent = hn::Add(hn::IfThenElse(has_no_bits, hn::Sub(code, Bytes(23)), exponent), Bytes(kFloatBias));

    const auto is_nan = hn::Eq(signed_code, Bytes(kNaN));
    const auto is_infinite = hn::Eq(code, Bytes(kInfinity));
    exponent = hn::IfThenZeroElse(hn::Eq(code, Bytes(0)), exponent);
    exponent = hn::Or(exponent, hn::VecFromMask(DI8(), hn::Or(is_nan, is_infinite)));
    VI8 fraction = hn::IfThenZeroElse(hn::Or(has_no_bits, is_infinite), aligned);
    fraction = hn::And(hn::Or(fraction, hn::VecFromMask(DI8(), is_nan)), Bytes(7));

    // The two bytes of a bfloat16.
    const VI8 high = hn::OrAnd(ShiftBytesRight<1>(exponent, 0x7F), signed_code, Bytes(0x80));
    const VI8 low = hn::BitCast(DI8(), hn::ShiftLeft<4>(hn::BitCast(DI16(), hn::Or(fraction, Bit0ToBit3(exponent)))));
    const VI16 zero = hn::Zero(DI16());
    const VI16 first = hn::BitCast(DI16(), hn::InterleaveWholeLower(DI8(), low, high));
    const VI16 second = hn::BitCast(DI16(), hn::InterleaveWholeUpper(DI8(), low, high));
    put(0, hn::BitCast(DF(), hn::InterleaveWholeLower(DI16(), zero, first)));
    put(kLanes, hn::BitCast(DF(), hn::InterleaveWholeUpper(DI16(), zero, first)));
    put(2 * kLanes, hn::BitCast(DF(), hn::InterleaveWholeLower(DI16(), zero, second)));
    put(3 * kLanes, hn::BitCast(DF(), hn::InterleaveWholeUpper(DI16(), zero, second)));
  }

  // Ties go away from zero, so the bits below the rounding bit never matter.
  template <Overflow kOverflow, class Get>
  static HWY_INLINE void Encode(int8_t* out, Get get) {
    alignas(16) static constexpr int8_t kUp[16] = {0x08, 0x10, 0x20, 0x28, 0x40, 0x44, 0x48, 0x4C,
                                                   0x60, 0x62, 0x64, 0x66, 0x68, 0x6A, 0x6C, 0x6E};
    alignas(16) static constexpr int8_t kDown[16] = {0x08, 0x18, 0x30, 0x38, 0x50, 0x54, 0x58, 0x5C,
                                                     0x70, 0x72, 0x74, 0x76, 0x78, 0x7A, 0x7C, 0x7E};
    alignas(16) static constexpr int8_t kHalfStep[16] = {1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 4, 4, 4, 4};
    alignas(16) static constexpr int8_t kHalved[16] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7};

    const Fields a = Split<kOverflow>(get(0), get(kLanes));
    const Fields b = Split<kOverflow>(get(2 * kLanes), get(3 * kLanes));
    const auto pack = [](VI16 first, VI16 second) HWY_ATTR { return Pack(DI8(), first, second); };
    VI8 exponent = pack(a.exponent, b.exponent);

    const VI8 distance = hn::Abs(exponent);
    const auto has_no_bits = hn::Gt(distance, Bytes(15));
    const VI8 half_step = hn::IfThenElse(has_no_bits, Bytes(8), LookUp(kHalfStep, hn::And(distance, Bytes(15))));
    VI8 fraction = hn::Add(pack(a.fraction, b.fraction), half_step);
    // From 2^-23 on, the smallest value, 2^-22, is nearer than zero.
    const auto carries = hn::Or(hn::Gt(fraction, Bytes(15)), hn::Eq(exponent, Bytes(-23)));
    exponent = hn::Sub(exponent, hn::VecFromMask(DI8(), carries));
    fraction = LookUp(kHalved, hn::IfThenZeroElse(carries, fraction));
    fraction = hn::IfThenElse(hn::Gt(distance, Bytes(3)), LookUp(kHalved, fraction), fraction);
    fraction = hn::IfThenElse(hn::Gt(distance, Bytes(7)), LookUp(kHalved, fraction), fraction);

    const VI8 index = hn::And(hn::Abs(exponent), Bytes(15));
    VI8 code = hn::Or(hn::IfNegativeThenElse(exponent, LookUp(kDown, index), LookUp(kUp, index)), fraction);
    code = hn::IfThenElse(hn::Lt(exponent, Bytes(-15)), hn::Max(hn::Add(exponent, Bytes(23)), Bytes(0)), code);
    code = hn::IfThenZeroElse(hn::Eq(code, Bytes(0)), hn::OrAnd(code, pack(a.top, b.top), Bytes(0x80)));
    const auto is_nan = hn::MaskFromVec(pack(a.is_nan, b.is_nan));
    StorePacked(hn::IfThenElse(is_nan, Bytes(kOverflow == Overflow::kSaturate ? 0 : kNaN), code), out);
  }

 private:
  static constexpr int kNaN = 0x80;
  static constexpr int kInfinity = 0x6F;

  struct Fields {
    VI16 top;       // the upper half of the float
    VI16 exponent;  // unbiased
    VI16 fraction;  // its first four bits
    VI16 is_nan;
  };

  template <Overflow kOverflow>
  static HWY_INLINE Fields Split(VF first, VF second) {
    // The upper halves of 32768, and of 49152, whose code is the one for infinity.
    constexpr int16_t kLargest = kOverflow == Overflow::kSaturate ? 0x4700 : 0x4740;
    const auto words = [](int16_t value) HWY_ATTR { return Constant(DI16(), value); };
    const auto nan_bits = [](VF values) HWY_ATTR { return BitsOf(hn::VecFromMask(DF(), hn::IsNaN(values))); };
    const VI16 top = Pack(DI16(), hn::ShiftRight<16>(BitsOf(first)), hn::ShiftRight<16>(BitsOf(second)));
    const VI16 magnitude = hn::Min(hn::And(top, words(0x7FFF)), words(kLargest));
    return {.top = top,
            .exponent = hn::Sub(hn::ShiftRight<7>(magnitude), words(kFloatBias)),
            .fraction = hn::And(hn::ShiftRight<3>(magnitude), words(15)),
            .is_nan = Pack(DI16(), nan_bits(first), nan_bits(second))};
  }

  static HWY_INLINE VI8 Bytes(int value) { return Constant(DI8(), static_cast<int8_t>(value)); }

  static HWY_INLINE VI8 LookUp(const int8_t (&table)[16], VI8 index) {
    return hn::TableLookupBytes(Hoisted(hn::LoadDup128(DI8(), table)), index);
  }

  // CPUs shift words, not bytes; `mask` drops what crosses over from the neighbour.
  template <int kBits>
  static HWY_INLINE VI8 ShiftBytesRight(VI8 bytes, int mask) {
    return hn::And(hn::BitCast(DI8(), hn::ShiftRight<kBits>(hn::BitCast(DI16(), bytes))), Bytes(mask));
  }

  static HWY_INLINE VI8 Bit0ToBit3(VI8 bytes) {
    return hn::BitCast(DI8(), hn::ShiftLeft<3>(hn::BitCast(DI16(), hn::And(bytes, Bytes(1)))));
  }
};

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
