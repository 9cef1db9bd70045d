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

// Unlike their roots, the powers of -0 and of -infinity are positive.
struct Root {
  template <class V>
  static HWY_INLINE V Of(Variant /*variant*/, V x, V /*y*/) {
    const V infinity = math::Splat<V>(math::kInfinity);
    return hn::IfThenElse(hn::Eq(math::Magnitude(x), infinity), infinity, math::Magnitude(hn::Sqrt(x)));
  }
};

// Squares and roots are far cheaper than other powers. They have the same bits whatever the exponents' layout.
struct Power {
  template <class V>
  static HWY_INLINE V Of(Variant variant, V x, V y) {
    const auto is_square = hn::Eq(y, math::Splat<V>(2));
    const auto is_root = hn::Eq(y, math::Splat<V>(0.5));
    const V power = math::Pow(x, y);
    if (HWY_LIKELY(hn::AllFalse(hn::DFromV<V>(), hn::Or(is_square, is_root)))) return power;
    return hn::IfThenElse(is_square, hn::Mul(x, x), hn::IfThenElse(is_root, Root::Of(variant, x, y), power));
  }
};

template <class T>
void Powers(const MapArgs& args, size_t blocks) {
  const bool has_one_exponent = args.is_constant(1) && (args.runs == 1 || args.run_strides[1] == 0);
  const T exponent = has_one_exponent ? LoadUnaligned(args.InputAt<T>(1, 0)) : 0;
  if (exponent != 2)
    return (exponent == 0.5 ? kOfTwo<Root, T, 1> : kOfTwo<Power, T, 1>).run_blocks(args, blocks * kBlockVectors);
  MapArgs twice = args;
  twice.in[1] = args.in[0];
  twice.run_strides[1] = args.run_strides[0];
  twice.constants = args.is_constant(0) ? args.constants : 0;
  kOfTwo<Product, T>.run_blocks(twice, blocks);
}

template <class T>
constexpr MapKernel kPowers = KernelFrom<T, T, T>(&Powers<T>, kBlockOf<T>, ConstantInputs::kAny);

// Bounds are mostly two numbers, and then only x can be NaN and only a lower bound of 0 needs care for a zero's sign.
void ClampFloats(const MapArgs& args, size_t blocks) {
  const float low = LoadUnaligned(args.InputAt<float>(1, 0));
  const float high = LoadUnaligned(args.InputAt<float>(2, 0));
  if (args.runs > 1 || args.constants != 0b110 || !(low < high) || high == 0) {
    return OfThree<Clamped>::kFor<float>.run_blocks(args, blocks * kBlockVectors);
  }
  const hn::ScalableTag<float> d;
  const auto zero = hn::Set(d, low == 0 ? low : -0.0F);
  const float* x = args.InputAt<float>(0, 0);
  float* out = args.OutputAt<float>(0);
  HWY_UNROLL(1)
  for (; blocks != 0; --blocks, x += kBlockOf<float>, out += kBlockOf<float>) {
    HWY_UNROLL(4)
    for (size_t i = 0; i < kBlockOf<float>; i += kLanesOf<float>) {
      StoreNumbers(hn::Add(math::AtMost(math::AtLeast(LoadNumbers(x + i), low), high), zero), out + i);
    }
  }
}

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

MapKernel Pow(DType dtype) { return dtype == kFloat32 ? kPowers<float> : kPowers<double>; }

MapKernel Clamp(DType dtype) {
  if (dtype != kFloat32) return Ordered<OfThree<Clamped>>(dtype);
  return KernelFrom<float, float, float, float>(&ClampFloats, kBlockOf<float>, ConstantInputs::kAny);
}

MapKernel Equal(DType dtype) {
  if (!IsComplex(dtype)) return ForReals<Comparison<IsEqual>>(dtype);
  return dtype == kComplex64 ? kComplexEquality<float> : kComplexEquality<double>;
}

MapKernel NotEqual(DType dtype) { return Equal(dtype).With(kOpposite); }

MapKernel GreaterEqual(DType dtype) {
  if (KindOf(dtype) == Kind::kInteger) return Ordered<Comparison<IsLess>, kOpposite>(dtype);
  return dtype == kFloat32 ? kComparison<IsAtLeast, float> : kComparison<IsAtLeast, double>;
}

MapKernel Selection(DType dtype) {
  static constexpr MapKernel kByLog2Size[] = {kSelection<int8_t>, kSelection<int16_t>, kSelection<int32_t>,
                                              kSelection<int64_t>, kSelection<Complex<double>>};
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
      .clamp = &Clamp,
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
