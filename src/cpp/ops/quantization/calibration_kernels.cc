#include "ops/quantization/calibration_kernels.h"

#include <cstddef>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/quantization/calibration_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/fold-inl.h"
#include "simd/map-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

// The bits of magnitudes order as integers do. One is added to the exponent, which wraps infinities and NaNs round to
// below every finite value; the unwanted sign lands there too.
template <class Bits>
struct PeakOp {
  using Lane = Bits;
  static constexpr Lane kIdentity = 0;

  PeakOp(Side side, int fraction)
      : mask(side == Side::kBoth ? hwy::LimitsMax<Lane>() : Lane{-1}),
        bias(static_cast<Lane>((side == Side::kNegative ? hwy::LimitsMin<Lane>() : 0) + (Lane{1} << fraction))) {}

  template <class V>
  HWY_INLINE V Prepare(V bits) const {
    const hn::DFromV<V> d;
    return hn::Add(hn::And(bits, hn::Set(d, mask)), hn::Set(d, bias));
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    // Highway takes a 64-bit maximum lane by lane in WebAssembly.
    return HWY_ARCH_WASM && sizeof(Bits) == 8 ? hn::IfThenElse(hn::Gt(a, b), a, b) : hn::Max(a, b);
  }

  Lane mask;
  Lane bias;
};

template <class Bits>
void Peak(const void* in, const FoldBlock& block, Side side, int fraction, void* peaks) {
  Folder<PeakOp<Bits>>::Fold(PeakOp<Bits>(side, fraction), in, block, peaks);
}

template <class Bits>
void MergePeaks(const FoldState& later, size_t count, const FoldState& total) {
  for (size_t side = 0; side < total.size(); ++side) Folder<PeakOp<Bits>>::Merge(later[side], count, total[side]);
}

template <class Bits>
void Reveal(void* peaks, size_t count, int fraction) {
  const hn::ScalableTag<Bits> d;
  const auto unit = hn::Set(d, static_cast<Bits>(Bits{1} << fraction));
  auto* const bits = static_cast<Bits*>(peaks);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<Bits>) {
    hn::StoreU(hn::Sub(PeakOp<Bits>::Combine(hn::LoadU(d, bits + i), unit), unit), d, bits + i);
  }
}

template <class Bits>
constexpr CalibrationKernels::OfSize kKernelsOf = {
    .peak = &Peak<Bits>,
    .peaks = {.identity = {0, 0}, .merge = &MergePeaks<Bits>},
    .reveal = &Reveal<Bits>,
};

}  // namespace

const CalibrationKernels* CalibrationTable() {
  static constexpr CalibrationKernels kTable = {{kKernelsOf<int16_t>, kKernelsOf<int32_t>, kKernelsOf<int64_t>}};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(CalibrationKernels, CalibrationTable)
#endif
