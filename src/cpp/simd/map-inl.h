// Builds a MapKernel from the code for one block.
#if defined(LANEOPS_SIMD_MAP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_MAP_INL_H_
#undef LANEOPS_SIMD_MAP_INL_H_
#else
#define LANEOPS_SIMD_MAP_INL_H_
#endif

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "hwy/highway.h"
#include "simd/map_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Enough to fill a vector of bytes from vectors of floats, and to hide the cost of the loop.
inline constexpr size_t kBlockVectors = 4;

template <class T>
inline constexpr size_t kLanesOf = hn::MaxLanes(hn::ScalableTag<T>());

template <class T>
inline constexpr size_t kBlockOf = kBlockVectors * kLanesOf<T>;

// In WebAssembly, hides from clang where a vector came from.
template <class V>
HWY_INLINE V Opaque(V v) {
#if HWY_ARCH_WASM
  asm("" : "+r"(v.raw));
#endif
  return v;
}

// For WebAssembly, clang repeats a constant vector at each use, and V8 then builds it from three instructions in every
// iteration. One whose value is hidden is made before the loop.
template <class V>
HWY_INLINE V Hoisted(V constant) {
  return Opaque(constant);
}

template <class D>
HWY_INLINE hn::Vec<D> Constant(D d, hn::TFromD<D> value) {
  return Hoisted(hn::Set(d, value));
}

// `magnitude`, whose sign bit is clear, with the sign of `sign`.
template <class V>
HWY_INLINE V OrSignOf(V magnitude, V sign) {
  return hn::OrAnd(magnitude, sign, Hoisted(hn::SignBit(hn::DFromV<V>())));
}

template <class In, class Out, size_t kBlock, void (*kBody)(const In*, Out*)>
void ForEachBlock(const MapArgs& args, size_t blocks) {
  const In* from = args.InputAt<In>(0, 0);
  Out* to = args.OutputAt<Out>(0);
  HWY_UNROLL(1)
  for (const In* const end = from + (blocks * kBlock); from != end; from += kBlock, to += kBlock) kBody(from, to);
}

// For vector code with loops of its own.
template <class Out, class... In>
constexpr MapKernel KernelFrom(MapKernel::Blocks run_blocks, size_t block,
                               ConstantInputs constant_inputs = ConstantInputs::kNone) {
  return {run_blocks,     static_cast<uint8_t>(std::countr_zero(block)), constant_inputs, sizeof...(In), sizeof(Out),
          {sizeof(In)...}};
}

// `kBody` converts kBlock elements.
template <class In, class Out, size_t kBlock, void (*kBody)(const In*, Out*)>
constexpr MapKernel BlockKernel() {
  static_assert(kBlock * HWY_MAX(sizeof(In), sizeof(Out)) <= MapKernel::kMaxBlockBytes);
  return KernelFrom<Out, In>(&ForEachBlock<In, Out, kBlock, kBody>, kBlock);
}

template <class In, class Out, size_t kLanes, void (*kBody)(const In*, Out*)>
HWY_INLINE void Unrolled(const In* in, Out* out) {
  HWY_UNROLL(4)
  for (size_t i = 0; i < kBlockVectors * kLanes; i += kLanes) kBody(in + i, out + i);
}

// `kBody` converts kLanes elements, which fill about one vector.
template <class In, class Out, size_t kLanes, void (*kBody)(const In*, Out*)>
constexpr MapKernel VectorKernel() {
  return BlockKernel<In, Out, kBlockVectors * kLanes, &Unrolled<In, Out, kLanes, kBody>>();
}

// Calls fn(start) for pieces of `step` that cover `count`, which is at least that. The last overlaps the one before it.
template <class Index, class Fn>
HWY_INLINE void ForEachPiece(Index count, std::type_identity_t<Index> step, Fn fn) {
  const Index last = count - step;
  HWY_UNROLL(1)
  for (Index start = 0; start < count; start += step) fn(std::min(start, last));
}

// Adding this to a number below 2^51 leaves the nearest integer in the low bits.
inline constexpr double kIntegerShifter = 0x1.8p52;

inline constexpr size_t kCacheLine = 64;

// Asks for kSize bytes a little further on, which need not exist. The CPU's own prefetcher stops at each page.
template <size_t kSize, size_t kAhead = 1024>
HWY_INLINE void PrefetchAhead(const void* address) {
  if constexpr (HWY_ARCH_WASM) return;
  for (size_t i = 0; i < kSize; i += kCacheLine) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) + kAhead + i));
  }
}

// A caller's data may have any alignment.
template <class T>
HWY_INLINE T LoadUnaligned(const T* address) {
  T value;
  hwy::CopyBytes<sizeof(T)>(reinterpret_cast<const std::byte*>(address), &value);
  return value;
}

template <class T>
struct Complex {
  T re;
  T im;
};

template <class T>
const T* PartsOf(const Complex<T>* numbers) {
  return reinterpret_cast<const T*>(numbers);
}

template <class T>
T* PartsOf(Complex<T>* numbers) {
  return reinterpret_cast<T*>(numbers);
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
