// The one GEMM. Its operands are parts of real strips, which need no packing.
#if defined(LANEOPS_KERNELS_LINALG_GEMM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_KERNELS_LINALG_GEMM_INL_H_
#undef LANEOPS_KERNELS_LINALG_GEMM_INL_H_
#else
#define LANEOPS_KERNELS_LINALG_GEMM_INL_H_
#endif

#include "kernels/linalg/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

// c += a b, or with kTransposed, c += a^T b, where c has `rows` rows and `width` columns. Both are rounded up to whole
// tiles.
template <bool kTransposed, class T>
HWY_NOINLINE void Gemm(const T* a, const T* b, T* c, size_t rows, size_t width, size_t depth) {
  constexpr size_t kRowStep = kTransposed ? 1 : kWidth<T>;
  constexpr size_t kDepthStep = kTransposed ? kWidth<T> : 1;
  const Tag<T> d;
  const T* const b_end = b + depth * kWidth<T>;
  for (size_t row = 0; row < rows; row += kTileRows) {
    for (size_t column = 0; column < width; column += kTileWidth<T>) {
      T* const tile = c + row * kWidth<T> + column;
      Vec<T> left[kTileRows];
      Vec<T> right[kTileRows];
      HWY_UNROLL(8)
      for (size_t i = 0; i < kTileRows; ++i) {
        left[i] = hn::Load(d, tile + i * kWidth<T>);
        right[i] = hn::Load(d, tile + i * kWidth<T> + kLanes<T>);
      }
      const T* a_k = a + row * kRowStep;
      HWY_UNROLL(1)
      for (const T* b_k = b + column; b_k < b_end; a_k += kDepthStep, b_k += kWidth<T>) {
        const Vec<T> b_left = hn::Load(d, b_k);
        const Vec<T> b_right = hn::Load(d, b_k + kLanes<T>);
        HWY_UNROLL(8)
        for (size_t i = 0; i < kTileRows; ++i) {
          const Vec<T> a_ik = hn::Set(d, a_k[i * kRowStep]);
          left[i] = Fma(a_ik, b_left, left[i]);
          right[i] = Fma(a_ik, b_right, right[i]);
        }
      }
      HWY_UNROLL(8)
      for (size_t i = 0; i < kTileRows; ++i) {
        hn::Store(left[i], d, tile + i * kWidth<T>);
        hn::Store(right[i], d, tile + i * kWidth<T> + kLanes<T>);
      }
    }
  }
}

template <class T>
void MultiplyAdd(const std::byte* a, const std::byte* b, std::byte* c, size_t rows) {
  Gemm<false>(reinterpret_cast<const T*>(a), reinterpret_cast<const T*>(b), reinterpret_cast<T*>(c), rows, kWidth<T>,
              kWidth<T>);
}

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
