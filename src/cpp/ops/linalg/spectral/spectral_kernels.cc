#include "ops/linalg/spectral/spectral_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/linalg/spectral/spectral_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/linalg/spectral/jacobi-inl.h"
#include "ops/linalg/spectral/rows-inl.h"
#include "ops/linalg/spectral/secular-inl.h"
#include "ops/linalg/spectral/sweep-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace spectral {

template <class T>
constexpr SpectralKernels::ForDType kKernelsFor = {.lanes = kLanes<T>,
                                                   .dot = Dot<T>,
                                                   .largest = Largest<T>,
                                                   .mix = Mix<T>,
                                                   .rotate = Rotate<T>,
                                                   .reflect = Reflect<T>,
                                                   .multiply = Multiply<T>,
                                                   .sweep = {SweepRows<T, false>, SweepRows<T, true>},
                                                   .narrow = Narrow<T>,
                                                   .jacobi = RunJacobi<T>};

}  // namespace spectral

const SpectralKernels* SpectralTable() {
  using namespace spectral;
  static constexpr SpectralKernels kTable = {
      {kKernelsFor<float>, kKernelsFor<double>}, FindRoots, FitWeights, FormVectors};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SpectralKernels, SpectralTable)
#endif
