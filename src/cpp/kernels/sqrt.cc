#include "kernels/sqrt.h"

#include <cstddef>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sqrt.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "kernels/codecs-inl.h"
#include "kernels/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE void RealRoot(const T* in, T* out) {
  const hn::ScalableTag<T> d;
  hn::StoreU(hn::Sqrt(hn::LoadU(d, in)), d, out);
}

// float32 has more than twice the digits of a half, so rounding its root again is still correct.
template <class Codec>
HWY_INLINE void HalfRoots(const int16_t* in, int16_t* out) {
  VF roots[kBlockVectors];
  Codec::Decode(in, [&](size_t i, VF values) HWY_ATTR { roots[i / kLanes] = hn::Sqrt(values); });
  Codec::template Encode<Overflow::kSpecial>(out, [&](size_t i) HWY_ATTR { return roots[i / kLanes]; });
}

// Where float16 is converted in software most of that work can go: the root of a positive finite number is normal and
// never a tie, and the other cases can be told from the input's code.
HWY_INLINE void Float16Roots(const int16_t* in, int16_t* out) {
  if constexpr (kConvertsFloat16) return HalfRoots<Float16Codec>(in, out);
  using Codec = Float16Codec;
  const hn::ScalableTag<uint16_t> d;
  const auto root_codes = [](VI codes) HWY_ATTR {
    const VF as_normal = FloatsOf(hn::Add(hn::ShiftLeft<Codec::kShift>(codes), Ints(Codec::Widened(0))));
    const VI root = BitsOf(hn::Sqrt(Codec::MendSubnormals(as_normal)));
    return hn::ShiftRight<Codec::kShift>(hn::Add(root, Ints((1 << (Codec::kShift - 1)) - Codec::Widened(0))));
  };
  HWY_UNROLL(2)
  for (size_t i = 0; i < kBlock; i += 2 * kLanes) {
    const auto codes = hn::BitCast(d, hn::LoadU(DI16(), in + i));
    const auto roots = hn::OrderedDemote2To(d, root_codes(hn::PromoteLowerTo(DI(), codes)),
                                            root_codes(hn::PromoteUpperTo(DI(), codes)));
    const auto infinity = hn::Set(d, Codec::kOverflowCode);
    const auto is_own_root = hn::Or(hn::Eq(codes, infinity), hn::Eq(codes, hn::Set(d, 0x8000)));
    const auto nan = hn::VecFromMask(d, hn::Ge(codes, infinity));
    hn::StoreU(hn::BitCast(DI16(), hn::IfThenElse(is_own_root, codes, hn::Or(roots, nan))), DI16(), out + i);
  }
}

// The larger part of the root is sqrt((|z| + |x|) / 2), and the smaller is |y| over twice that. The first is computed
// on z scaled by a power of 4, so that the squares neither overflow nor vanish.
template <class T>
HWY_INLINE void ComplexRoot(const Complex<T>* in, Complex<T>* out) {
  using Limits = std::numeric_limits<T>;
  const hn::ScalableTag<T> d;
  const hn::RebindToUnsigned<decltype(d)> d_bits;
  const auto infinity = hn::Inf(d);
  const auto tiny = hn::Set(d, Limits::min());
  const auto one = hn::BitCast(d_bits, hn::Set(d, T{1}));

  hn::Vec<decltype(d)> x;
  hn::Vec<decltype(d)> y;
  hn::LoadInterleaved2(d, PartsOf(in), x, y);
  const auto abs_x = hn::Abs(x);
  const auto abs_y = hn::Abs(y);

  // The bias is odd, so setting an exponent's last bit makes a power of 4.
  const auto binade = hn::Min(hn::Max(hn::And(x, infinity), hn::And(y, infinity)), hn::Set(d, 1 / Limits::min()));
  const auto size = hn::BitCast(d_bits, hn::Or(binade, tiny));
  const auto inverse_size = hn::BitCast(d, hn::Sub(hn::Add(one, one), size));
  const auto root_of_size = hn::BitCast(d, hn::ShiftRight<1>(hn::Add(size, one)));

  const auto a = hn::Mul(abs_x, inverse_size);
  const auto b = hn::Mul(abs_y, inverse_size);
  const auto modulus = hn::Sqrt(hn::Add(hn::Mul(a, a), hn::Mul(b, b)));
  auto larger = hn::Mul(hn::Sqrt(hn::Mul(hn::Add(modulus, a), hn::Set(d, T{0.5}))), root_of_size);

  // An infinite part wins even over a NaN. `tiny` is lost in any non-zero divisor, and turns 0 / 0 into 0.
  const auto y_is_infinite = hn::Eq(abs_y, infinity);
  larger = hn::IfThenElse(hn::Or(hn::Eq(abs_x, infinity), y_is_infinite), infinity, larger);
  const auto smaller = hn::IfThenElse(y_is_infinite, infinity, hn::Div(abs_y, hn::Add(hn::Add(larger, larger), tiny)));

  const auto is_left = hn::Lt(x, hn::Zero(d));
  hn::StoreInterleaved2(hn::IfThenElse(is_left, smaller, larger),
                        hn::CopySignToAbs(hn::IfThenElse(is_left, larger, smaller), y), d, PartsOf(out));
}

}  // namespace

const SqrtKernels* SqrtTable() {
  static constexpr SqrtKernels kTable = {
      .float16 = BlockKernel<int16_t, int16_t, kBlock, &Float16Roots>(),
      .bfloat16 = BlockKernel<int16_t, int16_t, kBlock, &HalfRoots<BFloat16Codec>>(),
      .float32 = VectorKernel<float, float, kLanesOf<float>, &RealRoot<float>>(),
      .float64 = VectorKernel<double, double, kLanesOf<double>, &RealRoot<double>>(),
      .complex64 = BlockKernel<Complex<float>, Complex<float>, kLanesOf<float>, &ComplexRoot<float>>(),
      .complex128 = BlockKernel<Complex<double>, Complex<double>, kLanesOf<double>, &ComplexRoot<double>>(),
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laneops {

HWY_EXPORT(SqrtTable);
const SqrtKernels& SelectSqrtKernels() { return *HWY_DYNAMIC_DISPATCH(SqrtTable)(); }

}  // namespace laneops
#endif
