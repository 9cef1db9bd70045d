// The register tile: the innermost loop of every product of float matrices.
#if defined(LANEOPS_LOOPS_GEMM_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LOOPS_GEMM_TILE_INL_H_
#undef LANEOPS_LOOPS_GEMM_TILE_INL_H_
#else
#define LANEOPS_LOOPS_GEMM_TILE_INL_H_
#endif

#include <cstddef>

#include "hwy/highway.h"
#include "simd/fma-inl.h"

// For the lambdas of inner loops, which are too long for clang to inline by itself.
#define LANEOPS_INLINED HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// V8 gives WebAssembly 16 registers on x86.
inline constexpr bool kHas32Registers = HWY_REGISTERS == 32 && !HWY_ARCH_WASM;

struct FloatMultiplyAdd {
  template <class V>
  HWY_INLINE V operator()(V a, V b, V sum) const {
    return Fma(a, b, sum);
  }
};

// Adds a(i, k) times vector j of row k of `b` to sums[i][j], for each k in [begin, end) in order. The rows of `b` are
// aligned, and kPitch elements apart.
template <size_t kPitch, class MultiplyAdd = FloatMultiplyAdd, class D, size_t kRows, size_t kVectors, class A>
HWY_INLINE void AccumulateTile(D d, hn::Vec<D> (&sums)[kRows][kVectors], A a, const hn::TFromD<D>* b, size_t begin,
                               size_t end) {
  HWY_UNROLL(1)
  for (size_t k = begin; k < end; ++k) {
    hn::Vec<D> b_k[kVectors];
    HWY_UNROLL(4)
    for (size_t j = 0; j < kVectors; ++j) b_k[j] = hn::Load(d, b + (k * kPitch) + (j * hn::MaxLanes(d)));
    HWY_UNROLL(8)
    for (size_t i = 0; i < kRows; ++i) {
      const hn::Vec<D> a_ik = hn::Set(d, a(i, k));
      HWY_UNROLL(4)
      for (size_t j = 0; j < kVectors; ++j) sums[i][j] = MultiplyAdd()(a_ik, b_k[j], sums[i][j]);
    }
  }
}

// Calls fn(sums[i][j], i, j), unrolled so that the sums stay in registers.
template <class V, size_t kRows, size_t kVectors, class Fn>
HWY_INLINE void ForEachSum(V (&sums)[kRows][kVectors], Fn fn) {
  HWY_UNROLL(8)
  for (size_t i = 0; i < kRows; ++i) {
    HWY_UNROLL(4)
    for (size_t j = 0; j < kVectors; ++j) fn(sums[i][j], i, j);
  }
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
