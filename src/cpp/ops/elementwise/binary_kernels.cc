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

// The commonest exponents have far cheaper formulas.
struct Square {
  static constexpr double kExponent = 2;
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V x, V /*y*/) {
    return hn::Mul(x, x);
  }
};

struct Cube {
  static constexpr double kExponent = 3;
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V x, V /*y*/) {
    return hn::Mul(hn::Mul(x, x), x);
  }
};

// Unlike their roots, the powers of -0 and of -infinity are positive.
struct Root {
  static constexpr double kExponent = 0.5;
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V x, V /*y*/) {
    const V infinity = math::Splat<V>(math::kInfinity);
    return hn::IfThenElse(hn::Eq(x, hn::Neg(infinity)), infinity, math::Magnitude(hn::Sqrt(x)));
  }
};

template <class... Easy>
struct Power {
  // A lane takes the cheap formula wherever it applies, so that the bits do not depend on the exponents' layout.
  template <class V>
  static HWY_INLINE V Of(Variant variant, V x, V y) {
    const auto is = [y](double exponent) HWY_ATTR { return hn::Eq(y, math::Splat<V>(exponent)); };
    auto is_easy = hn::MaskFalse(hn::DFromV<V>());
    ((is_easy = hn::Or(is_easy, is(Easy::kExponent))), ...);
    V power = math::Pow(x, y);
    if (HWY_LIKELY(hn::AllFalse(hn::DFromV<V>(), is_easy))) return power;
    ((power = hn::IfThenElse(is(Easy::kExponent), Easy::Of(variant, x, y), power)), ...);
    return power;
  }

  template <class T>
  static void Blocks(const MapArgs& args, size_t blocks) {
    if (args.is_constant(1) && (args.runs == 1 || args.run_strides[1] == 0)) {
      const T exponent = LoadUnaligned(args.InputAt<T>(1, 0));
      MapKernel::Blocks easy = nullptr;
      ((easy = exponent == Easy::kExponent ? kOfTwo<Easy, T, 2>.run_blocks : easy), ...);
      if (easy != nullptr) return easy(args, blocks);
    }
    kOfTwo<Power, T, 1>.run_blocks(args, 2 * blocks);
  }

  template <class T>
  static constexpr MapKernel kFor = KernelFrom<T, T, T>(&Blocks<T>, 2 * kLanesOf<T>, ConstantInputs::kAny);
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

MapKernel Pow(DType dtype) {
  using Kernels = Power<Square, Cube, Root>;
  return dtype == kFloat32 ? Kernels::kFor<float> : Kernels::kFor<double>;
}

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
