#include "ops/reduction/moment_kernels.h"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduction/moment_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/fold-inl.h"
#include "simd/math/basics-inl.h"
#include "simd/planes-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class T>
struct SquaresOp {
  using Lane = T;
  static constexpr T kIdentity = 0;
  static constexpr bool kIsRare = sizeof(T) == 8;

  template <class V>
  HWY_INLINE V Prepare(V values) const {
    return hn::Mul(values, values);
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    return hn::Add(a, b);
  }
};

template <class T>
struct Moments {
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;
  using At = PlaneCursor<T>;

  // Squares that sum to less may have underflowed. Times kScale none of their roots does, and no sum of them overflows;
  // divided by it, nor does any other.
  static constexpr double kLeastSquares = math::Choose<T>(0x1p-70, 0x1p-900);
  static constexpr double kScale = math::Choose<T>(0x1p96, 0x1p600);
  // Around a larger mean, a deviation is zero or has a normal square. Times kScale, a smaller one is still so small
  // that the squares of its own rounding error cannot overflow.
  static constexpr double kSmallMean = math::Choose<T>(0x1p-29, 0x1p-200);

  static HWY_INLINE V Of(double value) { return hn::Set(D(), static_cast<T>(value)); }

  // Exact, for a power of two.
  static HWY_INLINE V Inverse(V scale) {
    return math::FromBits<V>(hn::Sub(hn::ShiftLeft<1>(math::ToBits(Of(1))), math::ToBits(scale)));
  }

  // More than two standard deviations from zero.
  static HWY_INLINE hn::Mask<D> IsLarge(V mean, V squares, double length) {
    return hn::Gt(hn::Mul(hn::Mul(mean, mean), Of(length / 4)), squares);
  }

  static void SumSquares(const void* in, const FoldBlock& block, void* sums) {
    Folder<SquaresOp<T>>::Fold({}, in, block, sums);
  }

  static bool HasLargeMean(const MomentPlanes& rows, double length) {
    return AnyResult<T>(rows.count, [&](At at) HWY_ATTR { return IsLarge(at[rows.shifts], at[rows.squares], length); });
  }

  static bool Correct(const MomentPlanes& rows, const void* sums, double length, bool may_shift) {
    const V tolerance = Of(may_shift ? 0.5 : math::kInfinity);
    return AnyResult<T>(rows.count, [&](At at) HWY_ATTR {
      const V squares = at[rows.squares];
      const V sum = hn::IfThenElseZero(IsLarge(at[rows.shifts], squares, length), at[sums]);
      const V mean = hn::Div(sum, Of(length));
      const V excess = hn::Mul(mean, sum);
      const auto cancels = hn::Gt(excess, hn::Mul(squares, tolerance));
      at.Store(hn::Sub(at[rows.shifts], hn::IfThenElseZero(cancels, mean)), rows.shifts);
      at.Store(hn::Sub(hn::Zero(D()), mean), rows.rests);
      at.Store(hn::IfThenZeroElse(hn::Gt(excess, squares), hn::Sub(squares, excess)), rows.squares);
      return cancels;
    });
  }

  static bool ChooseScales(const MomentPlanes& rows, double floor) {
    const V least = Of(floor < kLeastSquares ? kLeastSquares : 0);
    return AnyResult<T>(rows.count, [&](At at) HWY_ATTR {
      const V squares = at[rows.squares];
      const auto is_small = hn::And(hn::Lt(squares, least), hn::Lt(hn::Abs(at[rows.shifts]), Of(kSmallMean)));
      const auto is_large = hn::IsNaN(hn::Sub(squares, squares));
      at.Store(hn::IfThenElse(is_large, Of(1 / kScale), hn::IfThenElse(is_small, Of(kScale), Of(1))), rows.scales);
      return hn::Or(is_small, is_large);
    });
  }

  static void Norms(const MomentPlanes& rows, double factor, void* out) {
    ForEachResult<T>(rows.count, [&](At at) HWY_ATTR {
      at.Store(hn::Mul(hn::Mul(hn::Sqrt(at[rows.squares]), Of(factor)), Inverse(at[rows.scales])), out);
    });
  }

  static void Variances(const MomentPlanes& rows, double addend, double divisor, void* out) {
    ForEachResult<T>(rows.count, [&](At at) HWY_ATTR {
      const V inverse = Inverse(at[rows.scales]);
      at.Store(hn::Mul(hn::Mul(hn::Div(hn::Add(at[rows.squares], Of(addend)), Of(divisor)), inverse), inverse), out);
    });
  }

  static void Divisors(const MomentPlanes& rows, void* out) {
    ForEachResult<T>(rows.count, [&](At at) HWY_ATTR {
      at.Store(hn::IfThenElse(hn::Eq(at[rows.squares], hn::Zero(D())), Of(1), hn::Sqrt(at[rows.squares])), out);
    });
  }

  // A row of equal elements is all zeros in any units, and keeps those in which epsilon does not underflow.
  static HWY_INLINE V ScaleOfSpread(const MomentPlanes& rows, At at) {
    return hn::IfThenElse(hn::Eq(at[rows.squares], hn::Zero(D())), Of(1), at[rows.scales]);
  }

  static void Standardizers(const MomentPlanes& rows, double length, double epsilon, void* factors, void* addends) {
    ForEachResult<T>(rows.count, [&](At at) HWY_ATTR {
      const V scale = ScaleOfSpread(rows, at);
      const V variance = hn::Add(hn::Div(at[rows.squares], Of(length)), hn::Mul(hn::Mul(Of(epsilon), scale), scale));
      const V factor = hn::Div(Of(1), hn::Sqrt(variance));
      at.Store(factor, factors);
      at.Store(hn::Mul(at[rows.rests], factor), addends);
    });
  }

  static void Unscale(const MomentPlanes& rows, void* means, void* factors) {
    ForEachResult<T>(rows.count, [&](At at) HWY_ATTR {
      const V mean = hn::Sub(hn::Zero(D()), hn::Add(at[rows.shifts], at[rows.rests]));
      at.Store(hn::Mul(mean, Inverse(at[rows.scales])), means);
      at.Store(hn::Mul(at[factors], ScaleOfSpread(rows, at)), factors);
    });
  }
};

template <class T>
constexpr MomentKernels::OfType kKernelsOf = {
    .sum_squares = &Moments<T>::SumSquares,
    .has_large_mean = &Moments<T>::HasLargeMean,
    .correct = &Moments<T>::Correct,
    .choose_scales = &Moments<T>::ChooseScales,
    .norms = &Moments<T>::Norms,
    .variances = &Moments<T>::Variances,
    .divisors = &Moments<T>::Divisors,
    .standardizers = &Moments<T>::Standardizers,
    .unscale = &Moments<T>::Unscale,
};

}  // namespace

const MomentKernels* MomentTable() {
  static constexpr MomentKernels kTable = {.float32 = kKernelsOf<float>, .float64 = kKernelsOf<double>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(MomentKernels, MomentTable)
#endif
