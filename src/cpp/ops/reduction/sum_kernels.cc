#include "ops/reduction/sum_kernels.h"

#include <cstddef>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduction/sum_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/fold-inl.h"
#include "simd/map-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

constexpr float kOverflowScale = 0x1p-64F;

template <class T, bool kScaled>
struct SumOp {
  using Lane = T;
  static constexpr T kIdentity = 0;

  template <class V>
  HWY_INLINE V Prepare(V values) const {
    return kScaled ? hn::Mul(values, hn::Set(hn::DFromV<V>(), T{kOverflowScale})) : values;
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    return hn::Add(a, b);
  }
};

template <class T, bool kScaled>
void Sum(const void* in, const FoldBlock& block, void* sums) {
  Folder<SumOp<T, kScaled>>::Fold({}, in, block, sums);
}

// Knuth's two-sum finds what the addition lost, and Dekker's moves as much of that as fits back into `high`.
template <class T>
void AddSums(const FoldState& later, size_t count, const FoldState& total_words) {
  const void* const sums = later[0];
  void* const high = total_words[0];
  void* const low = total_words[1];
  const hn::ScalableTag<T> d;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<T>) {
    const auto a = hn::LoadU(d, static_cast<T*>(high) + i);
    const auto b = hn::LoadU(d, static_cast<const T*>(sums) + i);
    const auto sum = hn::Add(a, b);
    const auto b_part = hn::Sub(sum, a);
    const auto lost = hn::Add(hn::Sub(a, hn::Sub(sum, b_part)), hn::Sub(b, b_part));
    // An infinite sum has lost nothing, whatever the NaN that was just computed says.
    const auto is_finite = hn::Lt(hn::Abs(sum), hn::Inf(d));
    const auto rest = hn::IfThenElseZero(is_finite, hn::Add(lost, hn::LoadU(d, static_cast<T*>(low) + i)));
    const auto total = hn::Add(sum, rest);
    hn::StoreU(total, d, static_cast<T*>(high) + i);
    hn::StoreU(hn::Sub(rest, hn::Sub(total, sum)), d, static_cast<T*>(low) + i);
  }
}

template <class T>
bool Divide(const void* sums, size_t count, double length, void* means) {
  const hn::ScalableTag<T> d;
  const auto divisor = hn::Set(d, static_cast<T>(length));
  auto earlier = hn::Zero(d);  // NaN wherever a mean was not finite, since only then is x - x not 0
  auto latest = hn::Zero(d);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i < count; i += kLanesOf<T>) {
    const auto mean = hn::Div(hn::LoadU(d, static_cast<const T*>(sums) + i), divisor);
    hn::StoreU(mean, d, static_cast<T*>(means) + i);
    earlier = hn::Or(earlier, latest);
    latest = hn::Sub(mean, mean);
  }
  const auto in_use = hn::FirstN(d, count + kLanesOf<T> - i);
  return hn::AllFalse(d, hn::IsNaN(hn::Or(earlier, hn::IfThenElseZero(in_use, latest))));
}

template <class T>
void DivideScaled(const void* sums, size_t count, double length, void* means) {
  const hn::ScalableTag<T> d;
  // Rounding may take the mean of the largest numbers just past them.
  const auto largest = hn::Set(d, std::numeric_limits<T>::max() * kOverflowScale);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kLanesOf<T>) {
    auto mean = hn::Div(hn::LoadU(d, static_cast<const T*>(sums) + i), hn::Set(d, static_cast<T>(length)));
    mean = hn::IfThenElse(hn::IsFinite(mean), hn::Clamp(mean, hn::Neg(largest), largest), mean);
    mean = hn::Mul(mean, hn::Set(d, T{1 / kOverflowScale}));
    const auto unscaled = hn::LoadU(d, static_cast<T*>(means) + i);
    hn::StoreU(hn::IfThenElse(hn::IsFinite(unscaled), unscaled, mean), d, static_cast<T*>(means) + i);
  }
}

template <class T>
constexpr SumKernels::OfType kKernelsOf = {
    .sum = &Sum<T, false>,
    .sum_scaled = &Sum<T, true>,
    .sums = {.identity = {0, 0}, .merge = &AddSums<T>},
    .divide = &Divide<T>,
    .divide_scaled = &DivideScaled<T>,
};

}  // namespace

const SumKernels* SumTable() {
  static constexpr SumKernels kTable = {.float32 = kKernelsOf<float>, .float64 = kKernelsOf<double>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SumKernels, SumTable)
#endif
