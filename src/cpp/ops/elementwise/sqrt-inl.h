// Square roots of blocks of halves and of complex numbers.
#if defined(LANEOPS_ELEMENTWISE_SQRT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_ELEMENTWISE_SQRT_INL_H_
#undef LANEOPS_ELEMENTWISE_SQRT_INL_H_
#else
#define LANEOPS_ELEMENTWISE_SQRT_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <limits>

#include "hwy/highway.h"
#include "simd/codecs-inl.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

// float32 has more than twice the digits of a half, so rounding its root again is still correct, and is never a tie.
// The two halves of a 32-bit lane are worked on where they lie, which saves the shuffles. Each function takes a lane
// with the other half cleared, and leaves the root in the same half.
template <class Lower, class Upper>
HWY_INLINE VI16 RootsOfPairs(VI16 codes, Lower lower_root, Upper upper_root) {
  const VI pairs = hn::BitCast(DI(), codes);
  const VI lower_half = Ints(0xFFFF);
  return hn::OddEven(hn::BitCast(DI16(), upper_root(hn::AndNot(lower_half, pairs))),
                     hn::BitCast(DI16(), lower_root(hn::And(lower_half, pairs))));
}

// Rounding cannot spoil a NaN here, since the low half of one is 0.
HWY_INLINE void BFloat16Root(const int16_t* in, int16_t* out) {
  const auto upper = [](VI bits) HWY_ATTR { return hn::Add(BitsOf(hn::Sqrt(FloatsOf(bits))), Ints(0x8000)); };
  const auto lower = [&](VI bits) HWY_ATTR { return hn::ShiftRight<16>(upper(hn::ShiftLeft<16>(bits))); };
  hn::StoreU(RootsOfPairs(hn::LoadU(DI16(), in), lower, upper), DI16(), out);
}

// For normal positive numbers and zeros, whose conversions are only shifts. Writes nothing if the block has others.
[[maybe_unused]] HWY_INLINE bool TryOrdinaryFloat16Roots(const int16_t* in, int16_t* out) {
  using Codec = Float16Codec;
  const hn::RebindToUnsigned<DI16> d;
  const VI16 codes[] = {hn::LoadU(DI16(), in), hn::LoadU(DI16(), in + (2 * kLanes))};
  // Less one, a zero is larger than any other code.
  const auto less_one = [&](VI16 v) HWY_ATTR { return hn::Sub(hn::BitCast(d, v), Constant(d, 1)); };
  const auto least = hn::Min(less_one(codes[0]), less_one(codes[1]));
  const auto greatest = hn::Max(hn::BitCast(d, codes[0]), hn::BitCast(d, codes[1]));
  const auto excess = hn::Or(hn::SaturatedSub(Constant(d, Codec::kSmallestNormalCode - 1), least),
                             hn::SaturatedSub(greatest, Constant(d, Codec::kOverflowCode - 1)));
  if (!hn::AllTrue(d, hn::Eq(excess, hn::Zero(d)))) return false;

  // Read with float32's bias the number is too small by a power of 4, and so its root by half as many binades.
  const auto root = [](VI bits) HWY_ATTR {
    return hn::Add(BitsOf(hn::Sqrt(FloatsOf(bits))), Ints((1 << (Codec::kShift - 1)) - (Codec::Widened(0) / 2)));
  };
  constexpr int kGap = 16 - Codec::kShift;
  const auto lower = [&](VI v)
                         HWY_ATTR { return hn::ShiftRight<Codec::kShift>(root(hn::ShiftLeft<Codec::kShift>(v))); };
  const auto upper = [&](VI v) HWY_ATTR { return hn::ShiftLeft<kGap>(root(hn::ShiftRight<kGap>(v))); };
  for (size_t i = 0; i < 2; ++i) {
    const auto is_zero = hn::Eq(codes[i], hn::Zero(DI16()));
    hn::StoreU(hn::IfThenZeroElse(is_zero, RootsOfPairs(codes[i], lower, upper)), DI16(), out + (i * 2 * kLanes));
  }
  return true;
}

HWY_INLINE void Float16Roots(const int16_t* in, int16_t* out) {
  if constexpr (!kConvertsFloat16) {
    if (HWY_LIKELY(TryOrdinaryFloat16Roots(in, out))) return;
  }
  VF roots[kBlockVectors];
  Float16Codec::Decode(in, [&](size_t i, VF values) HWY_ATTR { roots[i / kLanes] = hn::Sqrt(values); });
  Float16Codec::Encode<Overflow::kSpecial>(out, [&](size_t i) HWY_ATTR { return roots[i / kLanes]; });
}

inline constexpr size_t kComplexVectors = 8;

// The larger part of the root is sqrt((|z| + |x|) / 2), and the smaller is |y| over twice that. The first is computed
// on z scaled by a power of 4, so that the squares neither overflow nor vanish. Each slow instruction needs the one
// before, so each gets a loop of its own, in which the CPU can overlap several.
template <class T>
HWY_INLINE void ComplexRoots(const Complex<T>* in, Complex<T>* out) {
  using Limits = std::numeric_limits<T>;
  const hn::ScalableTag<T> d;
  const hn::RebindToUnsigned<decltype(d)> d_bits;
  using V = hn::Vec<decltype(d)>;
  const V infinity = Hoisted(hn::Inf(d));
  const V tiny = Constant(d, Limits::min());
  const auto abs = [sign = Hoisted(hn::SignBit(d))](V v) HWY_ATTR { return hn::AndNot(sign, v); };
  const auto one = hn::BitCast(d_bits, Constant(d, T{1}));

  struct Number {
    V x;
    V y;
    V root_of_size;
    V larger;
  } numbers[kComplexVectors];

  HWY_UNROLL(1)
  for (Number& number : numbers) {
    hn::LoadInterleaved2(d, PartsOf(in), number.x, number.y);
    in += kLanesOf<T>;
    // The bias is odd, so setting an exponent's last bit makes a power of 4.
    const V binade = hn::Max(hn::And(number.x, infinity), hn::And(number.y, infinity));
    const auto size = hn::BitCast(d_bits, hn::Or(hn::Min(binade, Constant(d, 1 / Limits::min())), tiny));
    const V inverse_size = hn::BitCast(d, hn::Sub(hn::Add(one, one), size));
    const V a = hn::Mul(abs(number.x), inverse_size);
    const V b = hn::Mul(number.y, inverse_size);
    number.root_of_size = hn::BitCast(d, hn::ShiftRight<1>(hn::Add(size, one)));
    number.larger = hn::Add(hn::Sqrt(hn::Add(hn::Mul(a, a), hn::Mul(b, b))), a);
  }

  HWY_UNROLL(1)
  for (Number& number : numbers) {
    number.larger = hn::Mul(hn::Sqrt(hn::Mul(number.larger, Constant(d, T{0.5}))), number.root_of_size);
  }

  HWY_UNROLL(1)
  for (const Number& number : numbers) {
    // An infinite part wins even over a NaN. `tiny` is lost in any non-zero divisor, and turns 0 / 0 into 0.
    const V abs_y = abs(number.y);
    const auto y_is_infinite = hn::Eq(abs_y, infinity);
    const V larger = hn::IfThenElse(hn::Or(hn::Eq(abs(number.x), infinity), y_is_infinite), infinity, number.larger);
    const V smaller = hn::IfThenElse(y_is_infinite, infinity, hn::Div(abs_y, hn::Add(hn::Add(larger, larger), tiny)));
    const auto is_left = hn::Lt(number.x, hn::Zero(d));
    hn::StoreInterleaved2(hn::IfThenElse(is_left, smaller, larger),
                          OrSignOf(hn::IfThenElse(is_left, larger, smaller), number.y), d, PartsOf(out));
    out += kLanesOf<T>;
  }
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
