// Blocked back substitution on strips, and the norms that say how well conditioned it was.
#if defined(LANEOPS_LINALG_BACK_SUBSTITUTION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_BACK_SUBSTITUTION_INL_H_
#undef LANEOPS_LINALG_BACK_SUBSTITUTION_INL_H_
#else
#define LANEOPS_LINALG_BACK_SUBSTITUTION_INL_H_
#endif

#include "ops/linalg/kernels/gemm-inl.h"
#include "ops/linalg/kernels/reflector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// R's diagonal is real.
template <class T, bool kComplex>
void Substitute(const Panel& triangular, std::byte* x, size_t columns) {
  constexpr size_t kStep = kParts<kComplex>;
  const Tag<T> d;
  const size_t width = columns * kStep;
  const T* const r = RowOf<T>(triangular.strip, triangular.first);
  T* const rows = RowOf<T>(x, triangular.first);
  // -x, with a row of -i x after each row if complex, as the real GEMM takes it.
  HWY_ALIGN T negated[kWidth<T> * kWidth<T>] = {};
  for (size_t j = triangular.count; j-- > 0;) {
    const T* const column = r + j * kStep;
    for (size_t position = 0; position < width; position += kLanes<T>) {
      T* const entries = rows + position;
      const Vec<T> solved = hn::Load(d, entries + j * kWidth<T>) / hn::Set(d, column[j * kWidth<T>]);
      hn::Store(solved, d, entries + j * kWidth<T>);
      const Vec<T> minus = hn::Neg(solved);
      hn::Store(minus, d, negated + j * kStep * kWidth<T> + position);
      if constexpr (kComplex) hn::Store(TimesI(minus), d, negated + (j * kStep + 1) * kWidth<T> + position);
      HWY_UNROLL(1)
      for (size_t i = 0; i < j * kWidth<T>; i += kWidth<T>) {
        Vec<T> rest = Fma(hn::Set(d, column[i]), minus, hn::Load(d, entries + i));
        if constexpr (kComplex) rest = Fma(hn::Set(d, column[i + 1]), TimesI(minus), rest);
        hn::Store(rest, d, entries + i);
      }
    }
  }
  Gemm<false>(RowOf<T>(triangular.strip, 0), negated, RowOf<T>(x, 0), triangular.first, width,
              triangular.count * kStep);
}

template <class T>
HWY_INLINE double LargestOrNaN(Vec<T> v) {
  const Tag<T> d;
  return hn::AllFalse(d, hn::IsNaN(v)) ? hn::ReduceMax(d, v) : hn::ReduceSum(d, v);
}

template <class T, bool kComplex>
double LargestColumnNorm(const std::byte* strip, size_t rows) {
  using Columns = Number<Tag<T>, false, 2>;
  const Tag<T> d;
  Vec<T> largest = hn::Zero(d);
  for (size_t position = 0; position < kWidth<T>; position += Columns::kSize) {
    const T* const top = reinterpret_cast<const T*>(strip) + position;
    for (const Vec<T>& squares : ScaledSquares(top, kWidth<T>, rows, Columns::Both(1)).v) {
      largest = MaxOrNaN(largest, kComplex ? squares + hn::Reverse2(d, squares) : squares);
    }
  }
  return LargestOrNaN<T>(largest);
}

template <class T>
double LargestRowNorm(const std::byte* strip, size_t rows) {
  using Entries = Number<Tag<T>, false, 1>;
  const Tag<T> d;
  Vec<T> largest = hn::Zero(d);
  for (size_t i = 0; i < rows; ++i) {
    const T* const row = reinterpret_cast<const T*>(strip) + i * kWidth<T>;
    const Entries squares = ScaledSquares(row, kLanes<T>, kWidth<T> / kLanes<T>, Entries::Both(1));
    largest = MaxOrNaN(largest, hn::SumOfLanes(d, squares.v[0]));
  }
  return hn::GetLane(largest);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
