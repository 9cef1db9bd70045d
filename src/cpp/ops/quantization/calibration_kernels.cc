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
template <class T>
struct PeakOp {
  using Lane = hwy::MakeSigned<T>;
  static constexpr Lane kIdentity = 0;
  static constexpr Lane kExponentUnit = Lane{1} << hwy::MantissaBits<T>();

  explicit PeakOp(Side side)
      : mask(side == Side::kBoth ? hwy::LimitsMax<Lane>() : Lane{-1}),
        bias(side == Side::kNegative ? hwy::LimitsMin<Lane>() + kExponentUnit : kExponentUnit) {}

  template <class V>
  HWY_INLINE V Prepare(V bits) const {
    const hn::DFromV<V> d;
    return hn::Add(hn::And(bits, hn::Set(d, mask)), hn::Set(d, bias));
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    // Highway takes a 64-bit maximum lane by lane in WebAssembly.
    return HWY_ARCH_WASM && sizeof(T) == 8 ? hn::IfThenElse(hn::Gt(a, b), a, b) : hn::Max(a, b);
  }

  template <class D>
  static HWY_INLINE hn::Vec<D> Magnitudes(D d, const void* peaks, size_t i) {
    const hn::RebindToSigned<D> d_bits;
    const auto unit = Constant(d_bits, kExponentUnit);
    return hn::BitCast(d, hn::Sub(hn::Max(hn::LoadU(d_bits, static_cast<const Lane*>(peaks) + i), unit), unit));
  }

  Lane mask;
  Lane bias;
};

template <class T>
void Peak(const void* in, const FoldBlock& block, Side side, void* peaks) {
  Folder<PeakOp<T>>::Fold(PeakOp<T>(side), in, block, peaks);
}

template <class T>
void MergePeaks(const FoldState& later, size_t count, const FoldState& total) {
  for (size_t side = 0; side < total.size(); ++side) Folder<PeakOp<T>>::Merge(later[side], count, total[side]);
}

template <class T>
void Extremes(const void* peaks, size_t count, double* extremes) {
  const hn::ScalableTag<double> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<double>) {
    const auto values = PeakOp<T>::Magnitudes(hn::Rebind<T, decltype(d)>(), peaks, i);
    if constexpr (sizeof(T) == sizeof(double)) {
      hn::StoreU(values, d, extremes + i);
    } else {
      hn::StoreU(hn::PromoteTo(d, values), d, extremes + i);
    }
  }
}

template <class T>
constexpr CalibrationKernels::OfType kKernelsOf = {
    .peak = &Peak<T>,
    .peaks = {.identity = {0, 0}, .merge = &MergePeaks<T>},
    .extremes = &Extremes<T>,
};

}  // namespace

const CalibrationKernels* CalibrationTable() {
  static constexpr CalibrationKernels kTable = {.float32 = kKernelsOf<float>, .float64 = kKernelsOf<double>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(CalibrationKernels, CalibrationTable)
#endif
