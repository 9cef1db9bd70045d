// The strip layout. A complex strip is a real one whose columns are real and imaginary parts in turn.
#if defined(LANEOPS_LINALG_STRIP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_STRIP_INL_H_
#undef LANEOPS_LINALG_STRIP_INL_H_
#else
#define LANEOPS_LINALG_STRIP_INL_H_
#endif

#include <cstring>

#include "ops/linalg/kernels/linalg_kernels.h"
#include "ops/linalg/kernels/number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// The register tile is kTileRows by two vectors. V8 gives WebAssembly 16 registers on x86.
inline constexpr size_t kTileRows = HWY_REGISTERS == 32 && !HWY_ARCH_WASM ? 8 : 4;
template <class T>
inline constexpr size_t kTileWidth = 2 * kLanes<T>;

// Where vectors are wide, half a tile is worth a loop of its own.
inline constexpr bool kHasHalfTiles = HWY_MAX_BYTES > 16;

// Reals per row. Wider strips make GEMM more efficient and panels less so.
template <class T>
inline constexpr size_t kWidth = HWY_MAX(16, kTileWidth<T>);

// Reals per number.
template <bool kComplex>
inline constexpr size_t kParts = kComplex ? 2 : 1;

// Each has an entry per column.
enum HeaderRow : int {
  kTaus = -1,
  kNormalizers = -2,  // what `prepare` has yet to multiply each reflector by
  kSigns = -3,
  kDots = -4,
  kUpdates = -5,
  kNorms = -6,
  kExactNorms = -7,  // each norm as it was when last computed in full
};

template <class T>
HWY_INLINE T* RowOf(std::byte* strip, ptrdiff_t row) {
  return reinterpret_cast<T*>(strip) + row * static_cast<ptrdiff_t>(kWidth<T>);
}

// Products with a vector of interleaved complex numbers.
template <class V>
HWY_INLINE V TimesI(V v) {
  const hn::DFromV<V> d;
  return hn::Xor(hn::Reverse2(d, v), hn::OddEven(hn::Zero(d), hn::SignBit(d)));
}

template <bool kComplex, class V>
HWY_INLINE V Times(V v, V real, V imaginary) {
  if constexpr (kComplex) return Fma(TimesI(v), imaginary, v * real);
  return v * real;
}

// The lanes of the vector at `position` in a row that come before position `end`.
template <class T>
HWY_INLINE hn::Mask<Tag<T>> Before(size_t end, size_t position) {
  const hn::RebindToSigned<Tag<T>> d;
  using Index = hn::TFromD<decltype(d)>;
  const auto count = static_cast<Index>(static_cast<ptrdiff_t>(end - position));
  return hn::RebindMask(Tag<T>(), hn::Lt(hn::Iota(d, 0), hn::Set(d, count)));
}

// Copies pieces of kBytes; the last overlaps the one before it.
template <size_t kBytes>
HWY_INLINE void CopyInPieces(const std::byte* from, ptrdiff_t from_stride, std::byte* to, ptrdiff_t to_stride,
                             size_t rows, size_t bytes) {
  for (; rows > 0; --rows, from += from_stride, to += to_stride) {
    HWY_UNROLL(1)
    for (size_t i = 0; i + kBytes < bytes; i += kBytes) std::memcpy(to + i, from + i, kBytes);
    std::memcpy(to + bytes - kBytes, from + bytes - kBytes, kBytes);
  }
}

// For rows too short to be worth a call to memcpy.
inline void CopyRows(const std::byte* from, ptrdiff_t from_stride, std::byte* to, ptrdiff_t to_stride, size_t rows,
                     size_t bytes) {
  if (bytes >= 64) return CopyInPieces<64>(from, from_stride, to, to_stride, rows, bytes);
  if (bytes >= 16) return CopyInPieces<16>(from, from_stride, to, to_stride, rows, bytes);
  CopyInPieces<4>(from, from_stride, to, to_stride, rows, bytes);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
