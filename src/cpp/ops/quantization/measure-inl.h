// The plain way to measure blocks, in float64.
//
// An operation gives what each vector adds to the two measures, First(v) and Second(v), then Combine(a, b), and
// Total(v) over the lanes. What it gives for a NaN changes no measure.
#if defined(LANEOPS_OPS_QUANTIZATION_MEASURE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_QUANTIZATION_MEASURE_INL_H_
#undef LANEOPS_OPS_QUANTIZATION_MEASURE_INL_H_
#else
#define LANEOPS_OPS_QUANTIZATION_MEASURE_INL_H_
#endif

#include <cstddef>
#include <limits>

#include "hwy/highway.h"
#include "ops/quantization/scale_kernels.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

using DD = hn::ScalableTag<double>;
using VD = hn::Vec<DD>;

inline constexpr size_t kDoubleLanes = kLanesOf<double>;

// Calls add(i, values) for the vectors of a run, as float64. Lanes past its end hold NaN.
template <class T, class Add>
HWY_INLINE void ForEachWidened(const T* in, size_t count, Add add) {
  const hn::Rebind<T, DD> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kDoubleLanes) {
    const auto values = [&]() HWY_ATTR {
      if (HWY_LIKELY(count - i >= kDoubleLanes)) return hn::LoadU(d, in + i);
      if constexpr (kDoubleLanes == 2) return hn::InsertLane(hn::NaN(d), 0, LoadUnaligned(in + i));
      return hn::LoadNOr(hn::NaN(d), d, in + i, count - i);
    }();
    if constexpr (sizeof(T) == sizeof(double)) {
      add(i, values);
    } else {
      add(i, hn::PromoteTo(DD(), values));
    }
  }
}

// Infinities and NaNs take no part.
HWY_INLINE auto Counts(VD values) {
  return hn::Lt(hn::Abs(values), Constant(DD(), std::numeric_limits<double>::infinity()));
}

template <class Op>
HWY_INLINE void Accumulate(VD values, double* measures) {
  hn::StoreU(Op::Combine(hn::LoadU(DD(), measures), values), DD(), measures);
}

// Calls visit(values, length, measures) for each run.
template <class T, class Visit>
HWY_INLINE void ForEachMeasuredRun(const T* in, const Runs& runs, Measures measures, Visit visit) {
  HWY_UNROLL(1)
  for (size_t line = 0; line < runs.lines; ++line, measures = measures + runs.line_step) {
    HWY_UNROLL(1)
    for (size_t index = 0; index < runs.count; ++index) {
      const size_t length = index + 1 == runs.count ? runs.last_length : runs.length;
      visit(in, length, measures + index);
      in += length;
    }
  }
}

template <class Op, class T>
HWY_NOINLINE void MeasureRun(const T* in, size_t length, Measures measures) {
  VD first = Op::First(hn::NaN(DD()));
  VD second = first;
  ForEachWidened(in, length, [&](size_t /*i*/, VD v) HWY_ATTR {
    first = Op::Combine(first, Op::First(v));
    second = Op::Combine(second, Op::Second(v));
  });
  const auto add = [](VD lanes, double& measure)
                       HWY_ATTR { measure = hn::GetLane(Op::Combine(hn::Set(DD(), measure), Op::Total(lanes))); };
  add(first, *measures.first);
  add(second, *measures.second);
}

// Takes any values and any lengths.
template <class Op, class T>
HWY_NOINLINE void Measure(const std::byte* values, const Runs& runs, Measures measures) {
  const auto* in = reinterpret_cast<const T*>(values);
  if (runs.length > 1) return ForEachMeasuredRun(in, runs, measures, &MeasureRun<Op, T>);
  HWY_UNROLL(1)
  for (size_t line = 0; line < runs.lines; ++line, in += runs.count, measures = measures + runs.line_step) {
    ForEachWidened(in, runs.count, [&](size_t i, VD v) HWY_ATTR {
      Accumulate<Op>(Op::First(v), measures.first + i);
      Accumulate<Op>(Op::Second(v), measures.second + i);
    });
  }
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
