// Builds a MapKernel of several inputs from the code for one block.
#if defined(LANEOPS_SIMD_ZIP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_ZIP_INL_H_
#undef LANEOPS_SIMD_ZIP_INL_H_
#else
#define LANEOPS_SIMD_ZIP_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "hwy/highway.h"
#include "simd/map-inl.h"
#include "simd/map_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

// Walks over one input. A constant is copied all over a block, which is then read again and again: so one loop serves
// every mix of constant and contiguous inputs.
template <class T, size_t kBlock>
class BlockCursor {
 public:
  static constexpr size_t kBytes = kBlock * sizeof(T);
  static_assert(kBytes % kLanesOf<uint8_t> == 0 && kBytes <= MapKernel::kMaxBlockBytes);

  HWY_INLINE BlockCursor(const MapArgs& args, int input, uint8_t* copies)
      : copies_(copies),
        next_run_(args.in[input]),
        run_stride_(args.run_strides[input]),
        step_(args.is_constant(input) ? 0 : kBlock) {}

  HWY_INLINE void StartRun() {
    block_ = reinterpret_cast<const T*>(next_run_);
    next_run_ += run_stride_;
    if (step_ != 0) return;
    const hn::ScalableTag<uint8_t> d;
    hn::Vec<decltype(d)> bytes;
    if constexpr (sizeof(T) == 16) {
      bytes = hn::LoadDup128(d, reinterpret_cast<const uint8_t*>(block_));
    } else {
      using Bits = hwy::UnsignedFromSize<sizeof(T)>;
      bytes = hn::BitCast(d, hn::Set(hn::ScalableTag<Bits>(), LoadUnaligned(reinterpret_cast<const Bits*>(block_))));
    }
    for (size_t i = 0; i < kBytes; i += kLanesOf<uint8_t>) hn::Store(bytes, d, copies_ + i);
    block_ = reinterpret_cast<const T*>(copies_);
  }

  HWY_INLINE const T* NextBlock() { return std::exchange(block_, block_ + step_); }

 private:
  uint8_t* copies_;
  const std::byte* next_run_;
  size_t run_stride_;
  size_t step_;
  const T* block_ = nullptr;
};

template <size_t kBlock, auto kBody, class Out, class... Cursors>
HWY_INLINE void ZipRuns(const MapArgs& args, size_t blocks, Cursors... cursors) {
  const size_t run = args.run;
  const Variant variant = args.variant;
  Out* run_out = args.OutputAt<Out>(0);
  size_t runs_left = args.runs;
  HWY_UNROLL(1)
  do {
    (cursors.StartRun(), ...);
    Out* out = run_out;
    Out* const end = out + (blocks * kBlock);
    HWY_UNROLL(1)
    do {
      if constexpr (requires { kBody(variant, out, cursors.NextBlock()...); }) {
        kBody(variant, out, cursors.NextBlock()...);
      } else {
        kBody(out, cursors.NextBlock()...);
      }
      out += kBlock;
    } while (out != end);
    run_out += run;
  } while (--runs_left != 0);
}

template <size_t kBlock, auto kBody, class Out, class... In>
void ZipBlocks(const MapArgs& args, size_t blocks) {
  HWY_ALIGN uint8_t copies[sizeof...(In)][std::max({kBlock * sizeof(In)...})];
  [&]<size_t... kInput>(std::index_sequence<kInput...>) HWY_ATTR {
    ZipRuns<kBlock, kBody, Out>(args, blocks, BlockCursor<In, kBlock>(args, kInput, copies[kInput])...);
  }(std::index_sequence_for<In...>());
}

template <size_t kBlock, auto kBody, class Out, class... In>
constexpr MapKernel ZipKernelOf(void (* /*body*/)(Out*, const In*...)) {
  static_assert(kBlock * sizeof(Out) <= MapKernel::kMaxBlockBytes);
  return KernelFrom<Out, In...>(&ZipBlocks<kBlock, kBody, Out, In...>, kBlock, ConstantInputs::kAny);
}

template <size_t kBlock, auto kBody, class Out, class... In>
constexpr MapKernel ZipKernelOf(void (* /*body*/)(Variant, Out*, const In*...)) {
  return ZipKernelOf<kBlock, kBody>(static_cast<void (*)(Out*, const In*...)>(nullptr));
}

// `kBody([variant,] out, in...)` computes kBlock elements, which fill whole vectors of each input.
template <size_t kBlock, auto kBody>
inline constexpr MapKernel kZipKernel = ZipKernelOf<kBlock, kBody>(kBody);

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
