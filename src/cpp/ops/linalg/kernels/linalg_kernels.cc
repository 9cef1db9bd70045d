#include "ops/linalg/kernels/linalg_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/linalg/kernels/linalg_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/linalg/kernels/block_reflector-inl.h"
#include "ops/linalg/kernels/column_pivoting-inl.h"
#include "ops/linalg/kernels/householder_panel-inl.h"
#include "ops/linalg/kernels/lane_householder-inl.h"
#include "ops/linalg/kernels/tiny_householder-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace linalg {

template <class T, bool kComplex>
constexpr LinalgKernels::ForDType KernelsFor() {
  using N = LaneNumber<T, kComplex>;
  static_assert(StripKernels::kRowMultiple % kTileRows == 0 && kWidth<T> / 2 % StripKernels::kRowMultiple == 0);
  constexpr size_t kGroupSize = N::kSize / kParts<kComplex>;
  static_assert(kGroupSize <= kMaxLaneGroup);
  LinalgKernels::ForDType kernels = {};
  if constexpr (kHasKernels<T, kComplex>) {
    kernels.strips = {.columns = kWidth<T> / kParts<kComplex>,
                      .row_bytes = kWidth<T> * sizeof(T),
                      .header_rows = -kExactNorms,
                      .factor = FactorPanel<T, kComplex>,
                      .factor_pivoted = FactorPivoted<T, kComplex>,
                      .take_triangle = TakeTriangle<T, kComplex>,
                      .prepare = PrepareBlockReflector<T, kComplex>,
                      .apply = ApplyBlockReflector<T, kComplex>,
                      .flip_rows = FlipRows<T>};
    kernels.lanes = {.group_size = kGroupSize,
                     .element_bytes = N::kSize * sizeof(T),
                     .transpose = TransposeGroups<N>,
                     .factor = FactorLanes<N>,
                     .form_q = FormQInLanes<N>,
                     .factor_tiny = kComplex ? nullptr : FactorTiny<T>};
  }
  return kernels;
}

}  // namespace linalg

const LinalgKernels* LinalgTable() {
  using linalg::KernelsFor;
  static constexpr LinalgKernels kTable = {
      {KernelsFor<float, false>(), KernelsFor<double, false>(), KernelsFor<float, true>(), KernelsFor<double, true>()},
      linalg::CopyRows};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(LinalgKernels, LinalgTable)
#endif
