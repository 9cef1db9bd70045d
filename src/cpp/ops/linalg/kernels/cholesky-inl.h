// Cholesky's A = U^H U on strips, a square of U at a time. A square loses the inner products of the two strips' rows
// above it, so its sums stay in registers and nothing is packed.
#if defined(LANEOPS_LINALG_CHOLESKY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_CHOLESKY_INL_H_
#undef LANEOPS_LINALG_CHOLESKY_INL_H_
#else
#define LANEOPS_LINALG_CHOLESKY_INL_H_
#endif

#include <algorithm>

#include "ops/linalg/kernels/gemm-inl.h"
#include "ops/linalg/kernels/reflector-inl.h"
#include "ops/linalg/kernels/row-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// A pivot that is not positive and finite turns into NaN, and so does every later one.
template <class S, class T = typename S::T>
void CholeskyBlock(const Panel& panel, std::byte* target, size_t columns) {
  constexpr size_t kBand = StripKernels::kRowMultiple;
  const Tag<T> d;
  const bool is_diagonal = panel.strip == target;
  const size_t width = columns * S::kSize;
  const size_t bands = RoundUp(panel.count * S::kSize, kBand);
  // If complex, a row for the real parts of each column of the panel, and one for the imaginary parts.
  HWY_ALIGN T products[kWidth<T> * kWidth<T>];
  ZeroRows(products, bands);
  for (size_t top = 0; top < panel.first; top += kDepthBlock) {
    for (size_t i = 0; i < bands; i += kBand) {
      const size_t left = is_diagonal ? i / kLanes<T> * kLanes<T> : 0;
      Gemm<true>(RowOf<T>(panel.strip, top) + i, RowOf<T>(target, top) + left, products + i * kWidth<T> + left, kBand,
                 width - left, std::min(kDepthBlock, panel.first - top));
    }
  }

  const T* const u = RowOf<T>(panel.strip, panel.first);
  T* const rows = RowOf<T>(target, panel.first);
  for (size_t i = 0; i < panel.count; ++i) {
    T* const row = rows + i * kWidth<T>;
    Vec<T> rest[kWidth<T> / kLanes<T>];
    const auto for_each_vector = [&](auto fn) HWY_ATTR {
      HWY_UNROLL(8)
      for (size_t k = 0; k < kWidth<T>; k += kLanes<T>) fn(rest[k / kLanes<T>], k);
    };
    const T* const product = products + i * S::kSize * kWidth<T>;
    for_each_vector([&](Vec<T>& entries, size_t k) HWY_ATTR {
      entries = hn::Load(d, row + k) - hn::Load(d, product + k);
      if constexpr (S::kComplex) entries = entries + TimesI(hn::Load(d, product + kWidth<T> + k));
    });
    HWY_UNROLL(1)
    for (size_t above = 0; above < i * kWidth<T>; above += kWidth<T>) {
      const Splat<S> factor(S::Load(u + above + i * S::kSize).Conjugate());
      for_each_vector([&](Vec<T>& entries, size_t k)
                          HWY_ATTR { entries = factor.TakeFrom(entries, hn::Load(d, rows + above + k)); });
    }

    using Real = Scalar<T, false>;
    if (is_diagonal) for_each_vector([&](Vec<T> entries, size_t k) HWY_ATTR { hn::Store(entries, d, row + k); });
    Real root = Real::Load(u + i * (kWidth<T> + S::kSize));
    if (is_diagonal) root = UsableAsPivot(SquareRoot(root));
    const Vec<T> reciprocal = hn::Set(d, 1 / RealPart(root));
    for_each_vector([&](Vec<T> entries, size_t k) HWY_ATTR { hn::Store(entries * reciprocal, d, row + k); });
    // No later row reads this entry, so it waits for the end, where it holds up no load.
    products[i * S::kSize * kWidth<T>] = RealPart(root);
  }
  for (size_t i = 0; is_diagonal && i < panel.count; ++i) {
    ZeroStart(rows + i * kWidth<T>, (i + 1) * S::kSize);
    rows[i * (kWidth<T> + S::kSize)] = products[i * S::kSize * kWidth<T>];
  }
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
