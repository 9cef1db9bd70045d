// Arithmetic on planes, the padded arrays that hold an element for each result of a fold.
#if defined(LANEOPS_SIMD_PLANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_PLANES_INL_H_
#undef LANEOPS_SIMD_PLANES_INL_H_
#else
#define LANEOPS_SIMD_PLANES_INL_H_
#endif

#include <cstddef>

#include "hwy/highway.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

// One vector's place in all the planes.
template <class T>
struct PlaneCursor {
  using D = hn::ScalableTag<T>;

  HWY_INLINE hn::Vec<D> operator[](const void* plane) const { return hn::LoadU(D(), static_cast<const T*>(plane) + i); }
  HWY_INLINE void Store(hn::Vec<D> v, void* plane) const { hn::StoreU(v, D(), static_cast<T*>(plane) + i); }

  size_t i;
};

template <class T, class Fn>
HWY_INLINE void ForEachResult(size_t count, Fn fn) {
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<T>) fn(PlaneCursor<T>{i});
}

// The same, for an `fn` that returns a mask. Returns whether that was true of any result; the padding does not count.
template <class T, class Fn>
HWY_INLINE bool AnyResult(size_t count, Fn fn) {
  const hn::ScalableTag<T> d;
  auto earlier = hn::MaskFalse(d);
  auto latest = earlier;
  ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR {
    earlier = hn::Or(earlier, latest);
    latest = fn(at);
  });
  return !hn::AllFalse(d, hn::Or(earlier, hn::And(latest, hn::FirstN(d, ((count - 1) % kLanesOf<T>)+1))));
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
