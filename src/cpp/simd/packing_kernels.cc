#include "simd/packing_kernels.h"

#include <array>
#include <bit>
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

// The bytes that one packed byte becomes.
template <size_t kCount>
struct Codes {
  int8_t codes[kCount];
};

// The low or the high bytes of the bfloat16 that each code stands for, given its eight magnitudes.
constexpr NibbleTable BFloat16Bytes(const std::array<float, 8>& magnitudes, int byte) {
  NibbleTable table = {};
  for (size_t i = 0; i < table.size(); ++i) {
    const float value = i < 8 ? magnitudes[i] : -magnitudes[i - 8];
    table[i] = static_cast<int8_t>(std::bit_cast<uint32_t>(value) >> (16 + (8 * byte)));
  }
  return table;
}

constexpr std::array<float, 8> kE2M1 = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
constexpr std::array<float, 8> kE1M2 = {0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75};

template <const std::array<float, 8>& kMagnitudes>
HWY_INLINE void UnpackFloats(const uint8_t* in, Codes<4>* out) {
  static constexpr NibbleTable kBytes[] = {BFloat16Bytes(kMagnitudes, 0), BFloat16Bytes(kMagnitudes, 1)};
  const VI8 codes = LoadNibbles(in);
  hn::StoreInterleaved2(hn::TableLookupBytes(LoadTable(kBytes[0]), codes),
                        hn::TableLookupBytes(LoadTable(kBytes[1]), codes), DI8(), reinterpret_cast<int8_t*>(out));
}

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
      return BlockKernel<uint8_t, Codes<4>, kBlock / 2, &UnpackFloats<kE2M1>>();
    case kFloat4E1M2:
      return BlockKernel<uint8_t, Codes<4>, kBlock / 2, &UnpackFloats<kE1M2>>();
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
