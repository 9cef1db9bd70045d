// Moves a block of packed codes to and from a vector with one code in each byte.
//
// Two 4-bit codes share a byte, the first in the low half. Eight bits do, the first at the top.
#if defined(LANEOPS_SIMD_PACKED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_PACKED_INL_H_
#undef LANEOPS_SIMD_PACKED_INL_H_
#else
#define LANEOPS_SIMD_PACKED_INL_H_
#endif

#include <array>
#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "simd/codecs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

using DU8 = hn::ScalableTag<uint8_t>;
using VU8 = hn::Vec<DU8>;

// What each 4-bit code stands for.
using NibbleTable = std::array<int8_t, 16>;
inline constexpr NibbleTable kInt4Values = {0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1};
inline constexpr NibbleTable kUint4Values = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE VI8 LoadTable(const NibbleTable& table) { return Hoisted(hn::LoadDup128(DI8(), table.data())); }

// The kBlock codes in kBlock / 2 bytes, each from 0 to 15.
HWY_INLINE VI8 LoadNibbles(const uint8_t* in) {
  const VI16 pairs = hn::PromoteTo(DI16(), hn::LoadU(hn::Rebind<uint8_t, DI16>(), in));
  return hn::BitCast(DI8(), hn::And(hn::Or(pairs, hn::ShiftLeft<4>(pairs)), Constant(DI16(), 0x0F0F)));
}

// Stores the low halves of 2 * kBlock bytes in kBlock bytes.
HWY_INLINE void StoreNibbles(VI8 first, VI8 second, uint8_t* out) {
  const auto pairs = [](VI8 codes) HWY_ATTR {
    // The product gathers both halves in the upper byte.
    const hn::RebindToUnsigned<DI16> du;
    const auto both = hn::And(hn::BitCast(du, codes), Constant(du, 0x0F0F));
    return hn::BitCast(DI16(), hn::ShiftRight<8>(hn::Mul(both, Constant(du, 0x0110))));
  };
  hn::StoreU(hn::OrderedDemote2To(DU8(), pairs(first), pairs(second)), DU8(), out);
}

// Masks number their bits from the bottom of each byte, and packed bits from the top.
HWY_INLINE VI8 InBitOrder(VI8 bytes) { return hn::Reverse8(DI8(), bytes); }

// The kBlock bits in kBlock / 8 bytes, each as +1 or -1.
HWY_INLINE VI8 LoadSigns(const uint8_t* in) {
#if HWY_ARCH_WASM
  uint16_t pair;
  hwy::CopyBytes<2>(in, &pair);
  const VI8 bytes =
      hn::TableLookupBytes(hn::BitCast(DI8(), hn::Set(hn::Full128<uint16_t>(), pair)),
                           hn::Dup128VecFromValues(DI8(), 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1));
  const VI8 places = hn::BitCast(DI8(), Constant(hn::Full128<uint64_t>(), 0x0102040810204080));
  return hn::Or(hn::VecFromMask(DI8(), hn::Eq(hn::And(bytes, places), hn::Zero(DI8()))), Constant(DI8(), 1));
#else
  uint8_t bits[8] = {};
  hwy::CopyBytes<kBlock / 8>(in, bits);
  return InBitOrder(hn::IfThenElse(hn::LoadMaskBits(DI8(), bits), Constant(DI8(), 1), Constant(DI8(), -1)));
#endif
}

// Stores a 1 for each of kBlock bytes that has all its bits set, and a 0 for each that has none.
HWY_INLINE void StoreSigns(VI8 flags, uint8_t* out) {
  uint8_t bits[8];
  hn::StoreMaskBits(DI8(), hn::MaskFromVec(InBitOrder(flags)), bits);
  hwy::CopyBytes<kBlock / 8>(bits, out);
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
