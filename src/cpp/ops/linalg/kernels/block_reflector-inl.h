// A panel's reflectors applied together, as C += V Y, in the form known as the UT transform: Y follows from V^H C by
// substitution with the Gram matrix V^H V, so the triangular factor of the compact WY form is never built.
//
// The products are real even if the numbers are complex. A reflector is then two columns of V, its real and imaginary
// parts, which meet two rows of Y: y and i y.
#if defined(LANEOPS_LINALG_BLOCK_REFLECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_BLOCK_REFLECTOR_INL_H_
#undef LANEOPS_LINALG_BLOCK_REFLECTOR_INL_H_
#else
#define LANEOPS_LINALG_BLOCK_REFLECTOR_INL_H_
#endif

#include <algorithm>
#include <cmath>

#include "core/arithmetic.h"
#include "ops/linalg/kernels/gemm-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// Adding 0 keeps a zero from turning into -0.
template <class T>
HWY_INLINE Vec<T> WithSign(Vec<T> v, T sign) {
  return Fma(v, hn::Set(Tag<T>(), sign), hn::Zero(Tag<T>()));
}

template <class T, bool kComplex>
void TakeTriangle(const Panel& panel, bool positive) {
  const Tag<T> d;
  for (size_t j = 0; j < panel.count; ++j) {
    const size_t diagonal = j * kParts<kComplex>;
    const T* const row = RowOf<T>(panel.strip, panel.first + j);
    const T sign = positive ? std::copysign(T{1}, row[diagonal]) : 1;
    RowOf<T>(panel.strip, kSigns)[j] = sign;
    for (size_t i = 0; i < kWidth<T>; i += kLanes<T>) {
      const Vec<T> upper = hn::IfThenZeroElse(Before<T>(diagonal, i), hn::Load(d, row + i));
      hn::Store(WithSign(upper, sign), d, RowOf<T>(panel.triangle, j) + i);
    }
  }
}

template <class T>
void FlipRows(const Panel& panel, std::byte* strip) {
  const Tag<T> d;
  for (size_t j = 0; j < panel.count; ++j) {
    T* const row = RowOf<T>(strip, panel.first + j);
    const T sign = RowOf<T>(panel.strip, kSigns)[j];
    for (size_t i = 0; i < kWidth<T>; i += kLanes<T>) hn::Store(WithSign(hn::Load(d, row + i), sign), d, row + i);
  }
}

template <class T, bool kComplex>
void PrepareBlockReflector(const Panel& panel) {
  const Tag<T> d;
  const size_t width = panel.count * kParts<kComplex>;
  T* const v = RowOf<T>(panel.strip, panel.first);
  T* const gram = RowOf<T>(panel.triangle, kWidth<T>);
  ZeroRows(gram, kWidth<T>);
  const size_t rows = panel.rows - panel.first;
  for (size_t top = 0; top < rows; top += kDepthBlock) {
    const size_t depth = std::min(kDepthBlock, rows - top);
    T* const block = v + top * kWidth<T>;
    for (size_t i = 0; i < width; i += kLanes<T>) {
      const Vec<T> normalizers = hn::Load(d, RowOf<T>(panel.strip, kNormalizers) + i);
      const Vec<T> real = kComplex ? hn::DupEven(normalizers) : normalizers;
      for (T* entry = block + i; entry < block + depth * kWidth<T>; entry += kWidth<T>) {
        hn::Store(Times<kComplex>(hn::Load(d, entry), real, hn::DupOdd(normalizers)), d, entry);
      }
    }
    for (size_t j = top; j < panel.count; ++j) {
      T* const row = v + j * kWidth<T>;
      for (size_t i = 0; i < kWidth<T>; i += kLanes<T>) {
        hn::Store(hn::IfThenElseZero(Before<T>(j * kParts<kComplex>, i), hn::Load(d, row + i)), d, row + i);
      }
      row[j * kParts<kComplex>] = 1;
    }
    // Only the lower triangle is used.
    for (size_t i = 0; i < width; i += kTileRows) {
      const size_t skipped = top == 0 ? i / kParts<kComplex> : 0;
      const T* const nonzero = block + skipped * kWidth<T>;
      Gemm<true>(nonzero + i, nonzero, gram + i * kWidth<T>, kTileRows, i + kTileRows, depth - skipped);
    }
  }
}

// Turns one tile's rows of V^H C, from which the other tiles' reflectors have been taken out, into rows of Y. The
// adjoint applies the reflectors first to last.
template <class T, bool kComplex, bool kAdjoint>
HWY_INLINE void SubstituteInTile(const T* gram, const T* taus, T* rows, size_t width) {
  constexpr size_t kStep = kParts<kComplex>;
  const Tag<T> d;
  for (T* column = rows; column < rows + width; column += kLanes<T>) {
    Vec<T> y[kTileRows];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kTileRows; ++i) y[i] = hn::Load(d, column + i * kWidth<T>);
    HWY_UNROLL(8)
    for (size_t step = 0; step < kTileRows; step += kStep) {
      const size_t j = kAdjoint ? step : kTileRows - kStep - step;
      if constexpr (kComplex) {
        const T imaginary = kAdjoint ? taus[j + 1] : -taus[j + 1];
        y[j] = Times<true>(y[j] - TimesI(y[j + 1]), hn::Set(d, -taus[j]), hn::Set(d, imaginary));
        y[j + 1] = TimesI(y[j]);
      } else {
        y[j] = y[j] * hn::Set(d, -taus[j]);
      }
      HWY_UNROLL(8)
      for (size_t i = 0; i < kTileRows; ++i) {
        if (kAdjoint ? i < j + kStep : i >= j) continue;
        for (size_t k = j; k < j + kStep; ++k) {
          y[i] = Fma(hn::Set(d, gram[kAdjoint ? i * kWidth<T> + k : k * kWidth<T> + i]), y[k], y[i]);
        }
      }
    }
    HWY_UNROLL(8)
    for (size_t i = 0; i < kTileRows; ++i) hn::Store(y[i], d, column + i * kWidth<T>);
  }
}

template <class T, bool kComplex>
void ApplyBlockReflector(const Panel& panel, const Target& target, bool adjoint) {
  const size_t reflectors = panel.count * kParts<kComplex>;
  const size_t tiled = RoundUp(reflectors, kTileRows);
  const size_t width = target.columns * kParts<kComplex>;
  HWY_ALIGN T y[kWidth<T> * kWidth<T>];
  ZeroRows(y, RoundUp<size_t>(tiled, StripKernels::kRowMultiple));
  for (size_t top = target.nonzero_begin; top < target.nonzero_end; top += kDepthBlock) {
    Gemm<true>(RowOf<T>(panel.strip, top), RowOf<T>(target.strip, top), y, tiled, width,
               std::min(kDepthBlock, target.nonzero_end - top), top == panel.first ? kParts<kComplex> : 0);
  }

  const T* const gram = RowOf<T>(panel.triangle, kWidth<T>);
  const T* const taus = RowOf<T>(panel.strip, kTaus);
  for (size_t done = 0; done < tiled; done += kTileRows) {
    const size_t j = adjoint ? done : tiled - kTileRows - done;
    T* const rows = y + j * kWidth<T>;
    const T* const diagonal = gram + j * kWidth<T> + j;
    if (adjoint) {
      if (done > 0) Gemm<false>(diagonal - j, y, rows, kTileRows, width, done);
      SubstituteInTile<T, kComplex, true>(diagonal, taus + j, rows, width);
    } else {
      constexpr size_t kNextTile = kTileRows * kWidth<T>;
      if (done > 0) Gemm<true>(diagonal + kNextTile, rows + kNextTile, rows, kTileRows, width, done);
      SubstituteInTile<T, kComplex, false>(diagonal, taus + j, rows, width);
    }
  }

  Gemm<false>(RowOf<T>(panel.strip, panel.first), y, RowOf<T>(target.strip, panel.first), panel.rows - panel.first,
              width, reflectors, kParts<kComplex>);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
