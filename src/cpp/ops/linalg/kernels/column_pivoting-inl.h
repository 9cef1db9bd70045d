// Householder QR with column pivoting (Businger and Golub), on the sweeps of the unpivoted panel.
#if defined(LANEOPS_LINALG_COLUMN_PIVOTING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_COLUMN_PIVOTING_INL_H_
#undef LANEOPS_LINALG_COLUMN_PIVOTING_INL_H_
#else
#define LANEOPS_LINALG_COLUMN_PIVOTING_INL_H_
#endif

#include <algorithm>
#include <cmath>
#include <utility>

#include "ops/linalg/kernels/householder_panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

template <class T, bool kComplex>
class ColumnPivoting {
 public:
  ColumnPivoting(const Panel& panel, size_t columns, size_t strip_bytes, int32_t* permutation)
      : householder_(panel, columns, strip_bytes), rows_(panel.rows), columns_(columns), permutation_(permutation) {}

  void Factor(size_t count) const {
    for (size_t column = 0; column < columns_; ++column) Norm(column) = kStale;
    bool stale = true;
    for (size_t j = 0; j < count; ++j) {
      // While the norms can be trusted, the pivot is known before the sweep that gathers its inner products.
      if (!stale) BringPivot(j);
      if (j > 0) householder_.Advance(j);
      if (stale) {
        RefreshNorms(j);
        BringPivot(j);
        householder_.GatherDots(j);
      }
      householder_.Reflect(j);
      stale = DowndateNorms(j);
    }
  }

 private:
  using N = Scalar<T, kComplex>;
  static constexpr T kStale = -1;

  HWY_INLINE T* At(ptrdiff_t row, size_t column) const { return householder_.At(row, column * kParts<kComplex>); }
  HWY_INLINE T& Norm(size_t column) const { return *At(kNorms, column); }

  void RefreshNorms(size_t j) const {
    for (size_t column = j; column < columns_; ++column) {
      if (Norm(column) != kStale) continue;
      Norm(column) = *At(kExactNorms, column) = hn::GetLane(ColumnNorm<N>(At(j, column), kWidth<T>, rows_ - j).v[0]);
    }
  }

  // Takes row j out of the norms. Cancellation magnifies their error by the square of how far they have fallen, so
  // those that have fallen to an eighth become stale. Returns whether any did.
  bool DowndateNorms(size_t j) const {
    bool stale = false;
    for (size_t column = j + 1; column < columns_; ++column) {
      T& norm = Norm(column);
      if (norm == 0) continue;
      const N share = N::Load(At(j, column)).Over(N::Both(norm));
      norm *= std::sqrt(std::max(T{1} - hn::GetLane(share.Scaled(share).SumInBoth().v[0]), T{0}));
      if (norm * 8 < *At(kExactNorms, column)) {
        norm = kStale;
        stale = true;
      }
    }
    return stale;
  }

  // Swaps the first of the longest remaining columns to j. A NaN counts as longest, so that R starts with it.
  HWY_NOINLINE void BringPivot(size_t j) const {
    size_t pivot = j;
    T longest = Norm(j);
    for (size_t column = j + 1; column < columns_ && !std::isnan(longest); ++column) {
      if (Norm(column) <= longest) continue;
      pivot = column;
      longest = Norm(column);
    }
    if (pivot == j) return;
    std::swap(permutation_[j], permutation_[pivot]);
    T* const a = At(kExactNorms, j);
    T* const b = At(kExactNorms, pivot);
    for (size_t i = 0; i < (rows_ + size_t{-kExactNorms}) * kWidth<T>; i += kWidth<T>) {
      const N saved = N::Load(a + i);
      N::Load(b + i).Store(a + i);
      saved.Store(b + i);
    }
  }

  const HouseholderPanel<T, kComplex> householder_;
  const size_t rows_;
  const size_t columns_;
  int32_t* const permutation_;
};

template <class T, bool kComplex>
void FactorPivoted(const Panel& panel, size_t columns, size_t strip_bytes, int32_t* permutation) {
  ColumnPivoting<T, kComplex>(panel, columns, strip_bytes, permutation).Factor(panel.count);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
