#include "ops/reduction/p_norm_kernels.h"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduction/p_norm_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/math/pow-inl.h"
#include "simd/planes-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class T>
void MakeDivisors(void* values, size_t count) {
  const hn::ScalableTag<T> d;
  ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR {
    const auto is_usable = hn::And(hn::IsFinite(at[values]), hn::Ne(at[values], hn::Zero(d)));
    at.Store(hn::IfThenElse(is_usable, at[values], hn::Set(d, 1)), values);
  });
}

template <class T>
void Raise(void* values, size_t count, double p) {
  const hn::ScalableTag<T> d;
  const auto each = [&](auto fn) HWY_ATTR {
    ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR { at.Store(fn(hn::Abs(at[values])), values); });
  };
  if (p == 0) return each([&](auto x) HWY_ATTR { return hn::IfThenZeroElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, 1)); });
  if (p == 1) return each([](auto x) HWY_ATTR { return x; });
  each([&](auto x) HWY_ATTR { return math::Pow(x, hn::Set(d, static_cast<T>(p))); });
}

template <class T>
constexpr PNormKernels::OfType kKernelsOf = {.make_divisors = &MakeDivisors<T>, .raise = &Raise<T>};

}  // namespace

const PNormKernels* PNormTable() {
  static constexpr PNormKernels kTable = {.float32 = kKernelsOf<float>, .float64 = kKernelsOf<double>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(PNormKernels, PNormTable)
#endif
