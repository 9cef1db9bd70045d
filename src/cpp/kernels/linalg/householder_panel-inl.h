// Unblocked Householder QR on strips. One sweep over the rows applies a reflector and also gathers the inner products
// that the next one needs, its norm among them. Lanes run along rows, so no sum crosses lanes.
#if defined(LANEOPS_KERNELS_LINALG_HOUSEHOLDER_PANEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_KERNELS_LINALG_HOUSEHOLDER_PANEL_INL_H_
#undef LANEOPS_KERNELS_LINALG_HOUSEHOLDER_PANEL_INL_H_
#else
#define LANEOPS_KERNELS_LINALG_HOUSEHOLDER_PANEL_INL_H_
#endif

#include <cmath>
#include <limits>

#include "kernels/linalg/reflector-inl.h"
#include "kernels/linalg/strip-inl.h"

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
  HWY_INLINE void Reflect(size_t j) const {
    // The column is not normalized yet, which is safe only while its inner products are far from both ends of the
    // range.
    constexpr T kLimit = static_cast<T>(sizeof(T) == 4 ? 0x1p60 : 0x1p400);
    T* const diagonal = At(panel_.first + j, j * kStep);
    const N alpha = N::Load(diagonal);
    const N below = N::Load(At(kDots, j * kStep)).RealInBoth();
    const N squares = below + alpha.Scaled(alpha).SumInBoth();
    Reflector<N> reflector = Reflector<N>::Of(alpha, squares);
    if (hn::GetLane(below.v[0]) > 1 / kLimit && hn::GetLane(squares.v[0]) < kLimit && FindUpdates(j, reflector)) {
      reflector.beta.Store(diagonal);
    } else {
      reflector.tau = MakeReflector<N>(diagonal, kWidth<T>, panel_.rows - panel_.first - j);
      reflector.normalizer = N::Both(1).Real();
      GatherDots(j);
      FindUpdates(j, reflector);
    }
    reflector.tau.Store(At(kTaus, j * kStep));
    reflector.normalizer.Store(At(kNormalizers, j * kStep));
    for (size_t position = TileOf(j + 1); position < width_; position += kLanes<T>) {
      T* const entry = At(panel_.first + j, position);
      hn::Store(hn::Load(d_, entry) - hn::Load(d_, At(kDots, position)), d_, entry);
    }
  }

  // Applies reflector j - 1 to the rows and columns from j on, and does the work of GatherDots(j).
  HWY_INLINE void Advance(size_t j) const { Sweep<true>(j); }

 private:
  using V = Vec<T>;

  static HWY_INLINE size_t TileOf(size_t column) { return column * kStep / kTileWidth<T> * kTileWidth<T>; }

  static HWY_INLINE V Multiply(V v, N factor) {
    return Times<kComplex>(v, hn::Set(d_, hn::GetLane(factor.v[0])), hn::Set(d_, hn::GetLane(factor.v[kStep - 1])));
  }

  // Turns kDots into what row j has to lose. Returns whether all is finite.
  HWY_INLINE bool FindUpdates(size_t j, const Reflector<N>& reflector) const {
    auto finite = hn::FirstN(d_, kLanes<T>);
    for (size_t tile = TileOf(j + 1); tile < width_; tile += kTileWidth<T>) {
      T* const dots = At(kDots, tile);
      T* const updates = At(kUpdates, tile);
      const T* const row = At(panel_.first + j, tile);
      for (size_t i = 0; i < kTileWidth<T>; i += kLanes<T>) {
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

  static HWY_INLINE void UpdateRow(const T* x, const V (&update)[2], T* row, V (&entries)[2]) {
    for (size_t half = 0; half < 2; ++half) {
      entries[half] = Fnma(hn::Set(d_, x[0]), update[half], entries[half]);
      if constexpr (kComplex) entries[half] = Fnma(hn::Set(d_, x[1]), TimesI(update[half]), entries[half]);
    }
    hn::Store(entries[0], d_, row);
    hn::Store(entries[1], d_, row + kLanes<T>);
  }

  template <bool kUpdate>
  HWY_INLINE void Sweep(size_t j) const {
    const size_t top = panel_.first + j;
    const size_t end = (panel_.rows - top) * kWidth<T>;
    const T* const x = At(top, (kUpdate ? j - 1 : j) * kStep);
    // The first tile holds column j, so `y` has been updated by the time that it is read.
    const T* const y = At(top, j * kStep);
    for (size_t tile = TileOf(j); tile < width_; tile += kTileWidth<T>) {
      T* const rows = At(top, tile);
      const V update[2] = {hn::Load(d_, At(kUpdates, tile)), hn::Load(d_, At(kUpdates, tile) + kLanes<T>)};
      if constexpr (kUpdate) {
        V entries[2] = {hn::Load(d_, rows), hn::Load(d_, rows + kLanes<T>)};
        UpdateRow(x, update, rows, entries);
      }
      // Two sums: by the real and the imaginary part of `y`, or else by odd and even rows, the last of them padding.
      V sums[2][2] = {{hn::Zero(d_), hn::Zero(d_)}, {hn::Zero(d_), hn::Zero(d_)}};
      HWY_UNROLL(1)
      for (size_t i = kWidth<T>; i < end; i += 2 / kStep * kWidth<T>) {
        V entries[2];
        HWY_UNROLL(2)
        for (size_t sum = 0; sum < 2; ++sum) {
          const size_t offset = i + (kComplex ? 0 : sum * kWidth<T>);
          if (!kComplex || sum == 0) {
            entries[0] = hn::Load(d_, rows + offset);
            entries[1] = hn::Load(d_, rows + offset + kLanes<T>);
            if constexpr (kUpdate) UpdateRow(x + offset, update, rows + offset, entries);
          }
          const V factor = hn::Set(d_, y[offset + (kComplex ? sum : 0)]);
          for (size_t half = 0; half < 2; ++half) sums[sum][half] = Fma(factor, entries[half], sums[sum][half]);
        }
      }
      for (size_t half = 0; half < 2; ++half) {
        const V dots = kComplex ? sums[0][half] - TimesI(sums[1][half]) : sums[0][half] + sums[1][half];
        hn::Store(dots, d_, At(kDots, tile) + half * kLanes<T>);
      }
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
