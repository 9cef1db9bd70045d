#include "ops/reduction/softmax_kernels.h"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduction/softmax_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/math/exp-inl.h"
#include "simd/planes-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE void ExpOfNonPositive(const T* in, T* out) {
  const hn::ScalableTag<T> d;
  hn::StoreU(math::ExpOfNonPositive(hn::LoadU(d, in)), d, out);
}

template <class T>
void Reciprocal(void* values, size_t count) {
  const auto one = hn::Set(hn::ScalableTag<T>(), 1);
  ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR { at.Store(hn::Div(one, at[values]), values); });
}

template <class T>
constexpr SoftmaxKernels::OfType kKernelsOf = {
    .exp_of_non_positive = BlockKernel<T, T, kLanesOf<T>, &ExpOfNonPositive<T>>(),
    .reciprocal = &Reciprocal<T>,
};

}  // namespace

const SoftmaxKernels* SoftmaxTable() {
  static constexpr SoftmaxKernels kTable = {.float32 = kKernelsOf<float>, .float64 = kKernelsOf<double>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SoftmaxKernels, SoftmaxTable)
#endif
