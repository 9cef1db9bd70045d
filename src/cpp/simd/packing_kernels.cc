#include "simd/packing_kernels.h"

#include <array>
#include <cstddef>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/packing_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/map-inl.h"
#include "simd/packed-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

// The codes of one packed byte.
template <size_t kCount>
struct Codes {
  int8_t codes[kCount];
};

// Takes the float8_e4m3fn codes of the eight magnitudes.
constexpr NibbleTable WithSigns(const std::array<int8_t, 8>& magnitudes) {
  NibbleTable table = {};
  for (size_t i = 0; i < magnitudes.size(); ++i) {
    table[i] = magnitudes[i];
    table[i + magnitudes.size()] = static_cast<int8_t>(magnitudes[i] - 128);
  }
  return table;
}

constexpr NibbleTable kE2M1AsFloat8 = WithSigns({0x00, 0x30, 0x38, 0x3C, 0x40, 0x44, 0x48, 0x4C});
constexpr NibbleTable kE1M2AsFloat8 = WithSigns({0x00, 0x28, 0x30, 0x34, 0x38, 0x3A, 0x3C, 0x3E});

template <const NibbleTable& kTable>
HWY_INLINE void UnpackNibbles(const uint8_t* in, Codes<2>* out) {
  hn::StoreU(hn::TableLookupBytes(LoadTable(kTable), LoadNibbles(in)), DI8(), reinterpret_cast<int8_t*>(out));
}

template <const NibbleTable& kTable>
constexpr MapKernel kUnpackNibbles = BlockKernel<uint8_t, Codes<2>, kBlock / 2, &UnpackNibbles<kTable>>();

HWY_INLINE void UnpackSigns(const uint8_t* in, Codes<8>* out) {
  hn::StoreU(LoadSigns(in), DI8(), reinterpret_cast<int8_t*>(out));
}

HWY_INLINE VI8 Unlimited(VI8 codes) { return codes; }
HWY_INLINE VI8 WithinInt4(VI8 codes) { return hn::Clamp(codes, Constant(DI8(), -8), Constant(DI8(), 7)); }
HWY_INLINE VI8 WithinUint4(VI8 codes) {
  return hn::BitCast(DI8(), hn::Min(hn::BitCast(DU8(), codes), Constant(DU8(), 15)));
}

template <VI8 (*kLimit)(VI8)>
HWY_INLINE void PackNibbles(const Codes<2>* in, uint8_t* out) {
  const auto* const codes = reinterpret_cast<const int8_t*>(in);
  StoreNibbles(kLimit(hn::LoadU(DI8(), codes)), kLimit(hn::LoadU(DI8(), codes + kBlock)), out);
}

template <VI8 (*kLimit)(VI8)>
constexpr MapKernel kPackNibbles = BlockKernel<Codes<2>, uint8_t, kBlock, &PackNibbles<kLimit>>();

HWY_INLINE void PackSigns(const Codes<8>* in, uint8_t* out) {
  StoreSigns(hn::LoadU(DI8(), reinterpret_cast<const int8_t*>(in)), out);
}

MapKernel Unpack(DType from) {
  switch (from) {
    case kInt4:
      return kUnpackNibbles<kInt4Values>;
    case kUint4:
      return kUnpackNibbles<kUint4Values>;
    case kFloat4E2M1:
      return kUnpackNibbles<kE2M1AsFloat8>;
    case kFloat4E1M2:
      return kUnpackNibbles<kE1M2AsFloat8>;
    case kBit:
      return BlockKernel<uint8_t, Codes<8>, kBlock / 8, &UnpackSigns>();
    default:
      return {};
  }
}

MapKernel PackTo(DType to, bool wraps) {
  switch (to) {
    case kInt4:
      return wraps ? kPackNibbles<&Unlimited> : kPackNibbles<&WithinInt4>;
    case kUint4:
      return wraps ? kPackNibbles<&Unlimited> : kPackNibbles<&WithinUint4>;
    case kFloat4E2M1:
    case kFloat4E1M2:
      return kPackNibbles<&Unlimited>;
    case kBit:
      return BlockKernel<Codes<8>, uint8_t, kBlock / 8, &PackSigns>();
    default:
      return {};
  }
}

}  // namespace

const PackingKernels* PackingTable() {
  static constexpr PackingKernels kTable = {.unpack = &Unpack, .pack = &PackTo};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(PackingKernels, PackingTable)
#endif
