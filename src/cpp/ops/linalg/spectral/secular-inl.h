// The roots and vectors of a secular equation, always in float64. Each lane has a root or a term of its own.
#if defined(LANEOPS_SPECTRAL_SECULAR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SPECTRAL_SECULAR_INL_H_
#undef LANEOPS_SPECTRAL_SECULAR_INL_H_
#else
#define LANEOPS_SPECTRAL_SECULAR_INL_H_
#endif

#include <cmath>
#include <cstddef>

#include "ops/linalg/spectral/rows-inl.h"
#include "ops/linalg/tuning.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::spectral {

using Doubles = Vec<double>;

struct LanePoles {
  static HWY_INLINE LanePoles From(const Poles& poles, size_t first) {
    const Tag<double> tag;
    return {hn::LoadU(tag, poles.d + first), hn::LoadU(tag, poles.c + first), hn::LoadU(tag, poles.z + first)};
  }
  static HWY_INLINE LanePoles Repeat(const Poles& poles, size_t index) {
    return {Splat<double>(poles.d[index]), Splat<double>(poles.c[index]), Splat<double>(poles.z[index])};
  }
  static HWY_INLINE LanePoles Choose(Mask<double> mask, const LanePoles& yes, const LanePoles& no) {
    return {hn::IfThenElse(mask, yes.d, no.d), hn::IfThenElse(mask, yes.c, no.c), hn::IfThenElse(mask, yes.z, no.z)};
  }

  HWY_INLINE Doubles Above(const LanePoles& pole) const { return (d - pole.d) * (c + pole.c); }
  // For roots: how far they lie above a pole.
  HWY_INLINE Doubles RootAbove(const LanePoles& pole) const { return Fma(d - pole.d, c + pole.c, z); }

  Doubles d;
  Doubles c;
  Doubles z;
};

// Each step solves a model with the two poles around the root, or before the last root, and bisects if that leaves the
// bracket. The first model has their true weights; the later ones share out the slope (Li's middle way). A root is kept
// as its distance from the nearer pole, which makes its distance from every pole accurate.
inline void FindRoots(const SecularEquation& equation, size_t begin, size_t end) {
  const Tag<double> d;
  const Doubles zero = Splat<double>(0);
  const Doubles half = Splat<double>(0.5);
  const Poles poles = equation.poles;
  const size_t count = equation.count;
  HWY_UNROLL(1)
  for (size_t first = begin; first < end; first += kLanes<double>) {
    const Mask<double> is_last = hn::Not(hn::FirstN(d, count - 1 - first));
    const LanePoles below =
        LanePoles::Choose(is_last, LanePoles::Repeat(poles, count - 2), LanePoles::From(poles, first));
    const LanePoles above =
        LanePoles::Choose(is_last, LanePoles::Repeat(poles, count - 1), LanePoles::From(poles, first + 1));
    const Doubles gap = above.Above(below);
    double reach = 0;
    HWY_UNROLL(1)
    for (size_t j = 0; first + kLanes<double> >= count && j < count; ++j) reach += poles.z[j] * poles.z[j];

    Mask<double> from_above = is_last;
    Mask<double> done = hn::MaskFalse(d);
    LanePoles root = LanePoles::Choose(is_last, above, below);
    root.z = hn::IfThenElse(is_last, Splat<double>(reach), gap * half);
    Doubles low = zero;
    Doubles high = root.z + root.z;
    HWY_UNROLL(1)
    for (int step = 0; step < tuning::kMaxSecularSteps && !hn::AllTrue(d, done); ++step) {
      Doubles sum_below = zero, sum_above = zero, slope_below = zero, slope_above = zero;
      HWY_UNROLL(1)
      for (size_t j = 0; j < count; ++j) {
        const LanePoles pole = LanePoles::Repeat(poles, j);
        const Doubles ratio = pole.z / root.RootAbove(pole);
        const Doubles lower = hn::IfThenZeroElse(hn::Gt(pole.d, below.d), ratio);
        const Doubles upper = hn::Xor(ratio, lower);
        sum_below = Fma(lower, pole.z, sum_below);
        sum_above = Fma(upper, pole.z, sum_above);
        slope_below = Fma(lower, lower, slope_below);
        slope_above = Fma(upper, upper, slope_above);
      }
      const Doubles value = Splat<double>(1) - (sum_below + sum_above);
      const Mask<double> is_short = hn::Lt(value, zero);
      const Doubles past_below = root.z + hn::IfThenElseZero(from_above, gap);
      const Doubles past_above = root.z - hn::IfThenZeroElse(from_above, gap);
      low = hn::IfThenElse(is_short, root.z, low);
      high = hn::IfThenElse(is_short, high, root.z);
      Doubles term_below = slope_below * past_below;
      Doubles term_above = slope_above * past_above;
      if (step == 0) {
        term_below = below.z * below.z / past_below;
        term_above = above.z * above.z / past_above;
        const Mask<double> moves = hn::AndNot(is_last, is_short);
        from_above = hn::Or(from_above, moves);
        root = LanePoles::Choose(moves, {above.d, above.c, past_above}, root);
        low = hn::IfThenElse(moves, past_above, low);
        high = hn::IfThenZeroElse(moves, high);
      }

      // The new distance is x times that of the far pole, where level x^2 - (level + near + far) x + near = 0.
      const Doubles to_far = hn::IfThenElse(from_above, hn::Neg(gap), gap);
      const Doubles level = (value + term_below + term_above) * to_far;
      const Doubles near = hn::IfThenElse(from_above, term_above * past_above, term_below * past_below);
      const Doubles far = hn::IfThenElse(from_above, term_below * past_below, term_above * past_above);
      const Doubles mean = (level + near + far) * half;
      const Doubles spread = hn::Sqrt(Fma(mean - near, mean - near, near * far));
      const Doubles whole = mean + hn::CopySignToAbs(spread, mean);
      const Mask<double> is_near = hn::Xor(is_last, hn::Not(hn::IsNegative(mean)));
      const Doubles next = to_far * (hn::IfThenElse(is_near, near, whole) / hn::IfThenElse(is_near, whole, level));

      // The model's error is of the order of the step squared. With two poles there is none.
      const Doubles change = next - root.z;
      const Doubles epsilon = Splat<double>(equation.epsilon);
      const Mask<double> settles =
          step > 0 ? hn::Lt(change * change, root.z * root.z * epsilon * half * half) : hn::SetMask(d, count == 2);
      const Doubles noise = (Splat<double>(1) + hn::Abs(sum_below) + hn::Abs(sum_above)) * Splat<double>(0x1p-50);
      done = hn::Or(done, hn::AndNot(settles, hn::Le(hn::Abs(value), noise)));
      const Mask<double> is_inside = hn::And(hn::Gt(next, low), hn::Lt(next, high));
      root.z = hn::IfThenElse(done, root.z, hn::IfThenElse(hn::Or(settles, is_inside), next, (low + high) * half));
      done = hn::Or(done, settles);
    }
    hn::Store(root.d, d, equation.roots.d + first);
    hn::Store(root.c, d, equation.roots.c + first);
    hn::Store(root.z, d, equation.roots.z + first);
  }
}

// Loewner's formula, as Gu and Eisenstat use it.
inline void FitWeights(const SecularEquation& equation, size_t begin, size_t end) {
  const Tag<double> d;
  const Doubles zero = Splat<double>(0);
  const Doubles one = Splat<double>(1);
  HWY_UNROLL(1)
  for (size_t first = begin; first < end; first += kLanes<double>) {
    const LanePoles term = LanePoles::From(equation.terms, first);
    Doubles square = one;
    HWY_UNROLL(1)
    for (size_t i = 0; i < equation.count; ++i) {
      const Doubles gap = LanePoles::Repeat(equation.poles, i).Above(term);
      square *= LanePoles::Repeat(equation.roots, i).RootAbove(term) / hn::IfThenElse(hn::Eq(gap, zero), one, gap);
    }
    hn::Store(hn::IfThenZeroElse(hn::Eq(term.z, zero), hn::CopySignToAbs(hn::Sqrt(hn::Abs(square)), term.z)), d,
              equation.terms.z + first);
  }
}

inline void FormVectors(const SecularEquation& equation, const SecularVectors& vectors, size_t begin, size_t end,
                        const SpectralKernels::ForDType& kernels, double* scratch) {
  const Tag<double> d;
  const Poles terms = {equation.terms.d, equation.terms.c, const_cast<double*>(vectors.weights)};
  const size_t count = equation.count;
  const double* const ends[] = {vectors.ends[0], vectors.ends[1]};
  HWY_UNROLL(1)
  for (size_t i = begin; i < end; ++i) {
    const LanePoles root = LanePoles::Repeat(equation.roots, i);
    Doubles squares = Splat<double>(0);
    Doubles products[] = {squares, squares};
    HWY_UNROLL(1)
    for (size_t j = 0; j < count; j += kLanes<double>) {
      const LanePoles term = LanePoles::From(terms, j);
      const Doubles entries = term.z / root.RootAbove(term);
      hn::Store(entries, d, scratch + j);
      squares = Fma(entries, entries, squares);
      for (size_t side = 0; side < 2; ++side)
        products[side] = Fma(entries, hn::Load(d, ends[side] + j), products[side]);
    }
    // The entries have the wrong sign until they are scaled.
    const bool has_one = vectors.negative_one < count;
    if (has_one) scratch[vectors.negative_one] = 1;
    const double factor = -1 / std::sqrt(hn::ReduceSum(d, squares) + (has_one ? 1 : 0));
    for (size_t side = 0; side < 2; ++side) vectors.products[side][i] = hn::ReduceSum(d, products[side]) * factor;
    if (vectors.rows.data != nullptr) kernels.narrow(vectors.rows[i], scratch, factor, count);
  }
}

}  // namespace laneops::HWY_NAMESPACE::spectral
HWY_AFTER_NAMESPACE();

#endif
