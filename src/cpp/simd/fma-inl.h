// Multiply-adds that are fused where the target can, so their last bit depends on the target. Highway's own are never
// fused in WebAssembly; these use relaxed SIMD in the modules that have it.
#if defined(LANEOPS_SIMD_FMA_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_FMA_INL_H_
#undef LANEOPS_SIMD_FMA_INL_H_
#else
#define LANEOPS_SIMD_FMA_INL_H_
#endif

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// a * b + c
template <class V>
HWY_INLINE V Fma(V a, V b, V c) {
#ifdef __wasm_relaxed_simd__
  if constexpr (sizeof(hn::TFromV<V>) == 4) return V{wasm_f32x4_relaxed_madd(a.raw, b.raw, c.raw)};
  return V{wasm_f64x2_relaxed_madd(a.raw, b.raw, c.raw)};
#else
  return hn::MulAdd(a, b, c);
#endif
}

// c - a * b
template <class V>
HWY_INLINE V Fnma(V a, V b, V c) {
#ifdef __wasm_relaxed_simd__
  if constexpr (sizeof(hn::TFromV<V>) == 4) return V{wasm_f32x4_relaxed_nmadd(a.raw, b.raw, c.raw)};
  return V{wasm_f64x2_relaxed_nmadd(a.raw, b.raw, c.raw)};
#else
  return hn::NegMulAdd(a, b, c);
#endif
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
