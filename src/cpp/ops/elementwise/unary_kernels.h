#pragma once

#include <algorithm>
#include <array>

#include "core/dtype.h"
#include "ops/elementwise/unary_list.h"
#include "simd/map_kernel.h"

namespace laneops {

// One function's kernels, by the dtype that they take. Each gives that dtype, or that of its parts.
class KernelsByDType {
 public:
  constexpr KernelsByDType With(DType dtype, const MapKernel& kernel) const {
    KernelsByDType result = *this;
    result.kernels_[IndexOf(dtype)] = kernel;
    return result;
  }

  constexpr const MapKernel& operator[](DType dtype) const { return kernels_[IndexOf(dtype)]; }

 private:
  static constexpr std::array kDTypes = {kFloat32, kFloat64, kFloat16, kBFloat16, kComplex64, kComplex128, kInt8,
                                         kInt16,   kInt32,   kInt64,   kUint8,    kUint16,    kUint32,     kUint64};

  static constexpr size_t IndexOf(DType dtype) { return std::ranges::find(kDTypes, dtype) - kDTypes.begin(); }

  std::array<MapKernel, kDTypes.size() + 1> kernels_ = {};  // the last stays missing
};

// Whether to build what only C has: rounding to decimals, and complex numbers beyond abs, neg and sqrt.
#ifdef __wasm__
inline constexpr bool kServesC = false;
#else
inline constexpr bool kServesC = true;
#endif

struct UnaryKernels {
  static const UnaryKernels& Get();

#define X(Symbol, ...) KernelsByDType Symbol;
  LANEOPS_UNARY_OPERATORS(X)
#undef X
  KernelsByDType TanhGelu;
  KernelsByDType ScaledRound;
};

}  // namespace laneops
