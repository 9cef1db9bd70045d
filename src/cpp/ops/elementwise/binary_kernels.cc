#include "ops/elementwise/binary_kernels.h"

#include <bit>
#include <cstdint>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/elementwise/binary_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/elementwise/arithmetic-inl.h"
#include "ops/elementwise/comparison-inl.h"
#include "simd/math/pow-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

struct Power {
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V x, V y) {
    return math::Pow(x, y);
  }
};

template <class Relation>
struct Comparison {
  template <class T>
  static constexpr MapKernel kFor = kComparison<Relation, T>;
};

template <class Function>
MapKernel PartByPart(DType dtype) {
  const MapKernel kernel = ForReals<OfTwo<Function>>(RealOf(dtype));
  return IsComplex(dtype) ? kernel.OnPairs() : kernel;
}

template <class Function>
MapKernel ForComplexes(DType dtype) {
  return dtype == kComplex64 ? kOfTwo<Function, Complex<float>, 1> : kOfTwo<Function, Complex<double>, 1>;
}

template <class Kernels, Variant kVariant = 0>
MapKernel Ordered(DType dtype) {
  return ForReals<Kernels>(dtype).With(IsSigned(dtype) ? kVariant : kVariant | kUnsigned);
}

MapKernel Mul(DType dtype) { return IsComplex(dtype) ? ForComplexes<Product>(dtype) : ForReals<OfTwo<Product>>(dtype); }

MapKernel Div(DType dtype) {
  if (IsComplex(dtype)) return ForComplexes<Quotient>(dtype);
  return dtype == kFloat32 ? kOfTwo<Quotient, float> : kOfTwo<Quotient, double>;
}

MapKernel Pow(DType dtype) { return dtype == kFloat32 ? kOfTwo<Power, float, 1> : kOfTwo<Power, double, 1>; }

MapKernel Equal(DType dtype) {
  if (!IsComplex(dtype)) return ForReals<Comparison<IsEqual>>(dtype);
  return dtype == kComplex64 ? kComparison<IsEqual, Complex<float>> : kComparison<IsEqual, Complex<double>>;
}

MapKernel NotEqual(DType dtype) { return Equal(dtype).With(kOpposite); }

MapKernel GreaterEqual(DType dtype) {
  if (KindOf(dtype) == Kind::kInteger) return Ordered<Comparison<IsLess>, kOpposite>(dtype);
  return dtype == kFloat32 ? kComparison<IsAtLeast, float> : kComparison<IsAtLeast, double>;
}

MapKernel Selection(DType dtype) {
  static constexpr MapKernel kByLog2Size[] = {kSelection<int8_t>, kSelection<int16_t>, kSelection<int32_t>,
                                              kSelection<int64_t>, kSelection<Complex<int64_t>>};
  return kByLog2Size[std::countr_zero(SizeOf(dtype))];
}

}  // namespace

const BinaryKernels* BinaryTable() {
  static constexpr BinaryKernels kTable = {
      .add = &PartByPart<Sum>,
      .sub = &PartByPart<Difference>,
      .mul = &Mul,
      .div = &Div,
      .pow = &Pow,
      .minimum = &Ordered<OfTwo<Least>>,
      .maximum = &Ordered<OfTwo<Least>, kOpposite>,
      .clamp = &Ordered<OfThree<Clamped>>,
      .equal = &Equal,
      .not_equal = &NotEqual,
      .less = &Ordered<Comparison<IsLess>>,
      .greater_equal = &GreaterEqual,
      .select = &Selection,
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(BinaryKernels, BinaryTable)
#endif
