// Unblocked Householder QR on strips. One sweep over the rows applies a reflector and also gathers the inner products
// that the next one needs, its norm among them. Lanes run along rows, so no sum crosses lanes.
#if defined(LANEOPS_LINALG_HOUSEHOLDER_PANEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_HOUSEHOLDER_PANEL_INL_H_
#undef LANEOPS_LINALG_HOUSEHOLDER_PANEL_INL_H_
#else
#define LANEOPS_LINALG_HOUSEHOLDER_PANEL_INL_H_
#endif

#include <limits>

#include "ops/linalg/kernels/reflector-inl.h"
#include "ops/linalg/kernels/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

template <class T, bool kComplex>
class HouseholderPanel {
 public:
  using N = Scalar<T, kComplex>;
  static constexpr size_t kStep = kParts<kComplex>;

  HouseholderPanel(const Panel& panel, size_t columns, size_t strip_bytes)
      : panel_(panel), width_(columns * kStep), strip_bytes_(strip_bytes) {}

  // The entry in `row`, which may be a header row, that lies `position` reals from the left.
  HWY_INLINE T* At(ptrdiff_t row, size_t position) const {
    return RowOf<T>(panel_.strip + position / kWidth<T> * strip_bytes_, row) + position % kWidth<T>;
  }

  // Sets kDots to the inner products of column j with those from j on, over the rows below its diagonal.
  HWY_NOINLINE void GatherDots(size_t j) const { Sweep<false>(j); }

  // Given kDots, finds reflector j and finishes row j of R. Leaves in kUpdates the multiple of column j that each
  // later column has yet to lose.
  LANEOPS_INLINE_IF_NATIVE void Reflect(size_t j) const {
    // The column is not normalized yet, which is safe only while its inner products are of moderate size.
    constexpr T kLimit = static_cast<T>(sizeof(T) == 4 ? 0x1p60 : 0x1p400);
    T* const diagonal = At(panel_.first + j, j * kStep);
    const N alpha = N::Load(diagonal);
    const N below = N::Load(At(kDots, j * kStep)).RealInBoth();
    const N squares = below + alpha.Scaled(alpha).SumInBoth();
    Reflector<N> reflector = Reflector<N>::Of(alpha, squares);
    const bool in_range = hn::GetLane(below.v[0]) > 1 / kLimit && hn::GetLane(squares.v[0]) < kLimit;
    if (in_range && FindUpdates(j, reflector)) {
      reflector.beta.Store(diagonal);
    } else {
      reflector.tau = MakeAnyReflector<N>(diagonal, kWidth<T>, panel_.rows - panel_.first - j);
      reflector.normalizer = N::Both(1).Real();
      GatherDots(j);
      FindUpdates(j, reflector);
    }
    reflector.tau.Store(At(kTaus, j * kStep));
    reflector.normalizer.Store(At(kNormalizers, j * kStep));
    for (size_t position = StartOf(j + 1); position < width_; position += kLanes<T>) {
      T* const entry = At(panel_.first + j, position);
      hn::Store(hn::Load(d_, entry) - hn::Load(d_, At(kDots, position)), d_, entry);
    }
  }

  // Applies reflector j - 1 to the rows and columns from j on, and does the work of GatherDots(j).
  LANEOPS_INLINE_IF_NATIVE void Advance(size_t j) const { Sweep<true>(j); }

 private:
  using V = Vec<T>;

  // Sweeps cover whole units of this many reals.
  static constexpr size_t kUnit = kHasHalfTiles ? kLanes<T> : kTileWidth<T>;

  static HWY_INLINE size_t StartOf(size_t column) { return column * kStep / kUnit * kUnit; }

  static HWY_INLINE V Multiply(V v, N factor) {
    return Times<kComplex>(v, hn::Set(d_, hn::GetLane(factor.v[0])), hn::Set(d_, hn::GetLane(factor.v[kStep - 1])));
  }

  // Turns kDots into what row j has to lose. Returns whether all is finite.
  LANEOPS_INLINE_IF_NATIVE bool FindUpdates(size_t j, const Reflector<N>& reflector) const {
    auto finite = hn::FirstN(d_, kLanes<T>);
    for (size_t tile = StartOf(j + 1); tile < width_; tile += kUnit) {
      T* const dots = At(kDots, tile);
      T* const updates = At(kUpdates, tile);
      const T* const row = At(panel_.first + j, tile);
      for (size_t i = 0; i < kUnit; i += kLanes<T>) {
        const V inner = hn::Load(d_, row + i) + Multiply(hn::Load(d_, dots + i), reflector.normalizer.Conjugate());
        const V loss =
            hn::IfThenZeroElse(Before<T>((j + 1) * kStep, tile + i), Multiply(inner, reflector.tau.Conjugate()));
        const V update = Multiply(loss, reflector.normalizer);
        hn::Store(loss, d_, dots + i);
        hn::Store(update, d_, updates + i);
        finite = hn::And(finite, hn::Le(hn::Abs(update), hn::Set(d_, std::numeric_limits<T>::max())));
      }
    }
    return hn::AllTrue(d_, finite);
  }

  template <bool kUpdate>
  HWY_INLINE void Sweep(size_t j) const {
    for (size_t position = StartOf(j); position < width_;) {
      if (kHasHalfTiles && (position % kTileWidth<T> != 0 || position + kLanes<T> >= width_)) {
        SweepVectors<kUpdate, 1>(j, position);
        position += kLanes<T>;
      } else {
        SweepVectors<kUpdate, 2>(j, position);
        position += kTileWidth<T>;
      }
    }
  }

  template <bool kUpdate, size_t kVectors>
  HWY_INLINE void SweepVectors(size_t j, size_t position) const {
    const size_t top = panel_.first + j;
    const T* const x = At(top, (kUpdate ? j - 1 : j) * kStep);
    // The first vectors swept hold column j, so `y` has been updated by the time that it is read.
    const T* const y = At(top, j * kStep);
    T* const rows = At(top, position);
    V updates[kVectors];
    V entries[kVectors];
    // Two sums: by the real and the imaginary part of `y`, or else by odd and even rows, the last of them padding.
    V sums[2][kVectors];
    for (size_t k = 0; k < kVectors; ++k) {
      updates[k] = hn::Load(d_, At(kUpdates, position) + k * kLanes<T>);
      sums[0][k] = sums[1][k] = hn::Zero(d_);
    }
    const auto visit_row = [&](size_t offset) HWY_ATTR {
      for (size_t k = 0; k < kVectors; ++k) entries[k] = hn::Load(d_, rows + offset + k * kLanes<T>);
      if constexpr (kUpdate) {
        for (size_t k = 0; k < kVectors; ++k) {
          entries[k] = Fnma(hn::Set(d_, x[offset]), updates[k], entries[k]);
          if constexpr (kComplex) entries[k] = Fnma(hn::Set(d_, x[offset + 1]), TimesI(updates[k]), entries[k]);
        }
        for (size_t k = 0; k < kVectors; ++k) hn::Store(entries[k], d_, rows + offset + k * kLanes<T>);
      }
    };
    const auto accumulate = [&](V(&sum)[kVectors], T factor) HWY_ATTR {
      for (size_t k = 0; k < kVectors; ++k) sum[k] = Fma(hn::Set(d_, factor), entries[k], sum[k]);
    };

    visit_row(0);
    const size_t end = (panel_.rows - top) * kWidth<T>;
    HWY_UNROLL(1)
    for (size_t i = kWidth<T>; i < end; i += 2 / kStep * kWidth<T>) {
      visit_row(i);
      accumulate(sums[0], y[i]);
      if constexpr (!kComplex) visit_row(i + kWidth<T>);
      accumulate(sums[1], y[i + (kComplex ? 1 : kWidth<T>)]);
    }
    for (size_t k = 0; k < kVectors; ++k) {
      const V dots = kComplex ? sums[0][k] - TimesI(sums[1][k]) : sums[0][k] + sums[1][k];
      hn::Store(dots, d_, At(kDots, position) + k * kLanes<T>);
    }
  }

  static constexpr Tag<T> d_ = {};

  const Panel panel_;
  const size_t width_;
  const size_t strip_bytes_;
};

template <class T, bool kComplex>
void FactorPanel(const Panel& panel, size_t columns) {
  const HouseholderPanel<T, kComplex> householder(panel, columns, 0);
  householder.GatherDots(0);
  for (size_t j = 0; j < panel.count; ++j) {
    if (j > 0) householder.Advance(j);
    householder.Reflect(j);
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
