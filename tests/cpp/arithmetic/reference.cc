#include "reference.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace laneops::test {
namespace {

using enum Function;
using Whole = __int128;

Whole WholePower(Whole base, Whole exponent) {
  if (exponent < 0) return base == 1 || base == -1 ? (exponent % 2 == 0 ? 1 : base) : 0;
  if (exponent == 0) return 1;
  const auto root = static_cast<uint64_t>(WholePower(base, exponent / 2));
  return Whole{root * root * (exponent % 2 == 0 ? 1 : static_cast<uint64_t>(base))};
}

// Right in its low 64 bits.
Whole OfWholes(Function function, Whole a, Whole b) {
  if (function == kAdd) return a + b;
  if (function == kSub) return a - b;
  if (function == kMul) return Whole{static_cast<uint64_t>(a) * static_cast<uint64_t>(b)};
  if (function == kPow) return WholePower(a, b);
  if (function == kMaximum) return a > b ? a : b;
  if (function == kMinimum) return a < b ? a : b;
  if (b == 0) return 0;
  return (a / b) - (function == kDivDown && a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

template <class T>
Real OfFloats(Function function, T a, T b) {
  if (function == kAdd) return a + b;
  if (function == kSub) return a - b;
  if (function == kMul) return a * b;
  if (function == kDiv) return a / b;
  if (function == kDivTowardsZero) return std::trunc(a / b);
  if (function == kDivDown) return std::floor(a / b);
  if (function == kPow) return std::pow(Real{a}, Real{b});
  if (std::isnan(a) || std::isnan(b)) return NAN;
  const bool is_less = a < b || (a == b && std::signbit(a));
  return is_less == (function == kMinimum) ? a : b;
}

Value OfComplexes(Function function, Value a, Value b) {
  if (function == kAdd) return a + b;
  if (function == kSub) return a - b;
  if (function == kMul) return a * b;
  return function == kDiv ? a / b : std::pow(a, b);
}

bool Holds(Function function, Value a, Value b) {
  if (function == kEq) return a == b;
  if (function == kNe) return a != b;
  if (function == kLt) return a.real() < b.real();
  if (function == kLe) return a.real() <= b.real();
  return function == kGt ? a.real() > b.real() : a.real() >= b.real();
}

}  // namespace

aclDataType Promoted(aclDataType a, aclDataType b) {
  // NumPy's letters, and g for bfloat16.
  constexpr std::string_view kLetters = "?bhilBHILegfdFD";
  constexpr aclDataType kDTypes[] = {ACL_BOOL,  ACL_INT8,   ACL_INT16,  ACL_INT32,     ACL_INT64,
                                     ACL_UINT8, ACL_UINT16, ACL_UINT32, ACL_UINT64,    ACL_FLOAT16,
                                     ACL_BF16,  ACL_FLOAT,  ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128};
  // clang-format off
  constexpr std::string_view kTable[] = {
      "?bhilBHILegfdFD",
      "bbhilhildegfdFD",
      "hhhilhildegfdFD",
      "iiiiliildegfdFD",
      "lllllllldegfdFD",
      "BhhilBHILegfdFD",
      "HiiilHHILegfdFD",
      "IllllIIILegfdFD",
      "LddddLLLLegfdFD",
      "eeeeeeeeeeffdFD",
      "gggggggggfgfdFD",
      "ffffffffffffdFD",
      "dddddddddddddDD",
      "FFFFFFFFFFFFDFD",
      "DDDDDDDDDDDDDDD",
  };
  // clang-format on
  const auto index = [&](aclDataType dtype) {
    return std::ranges::find(kDTypes, Contains(kFloat8s, dtype) ? ACL_FLOAT : dtype) - kDTypes;
  };
  return kDTypes[kLetters.find(kTable[index(a)][index(b)])];
}

Tensor Converted(const Tensor& x, aclDataType dtype) {
  const Tensor result = Tensor::Of(dtype, x.shape());
  for (int64_t i = 0; i < x.count(); ++i) Convert(x.dtype(), x.At(i), dtype, result.At(i));
  return result;
}

Tensor Combine(Function function, const Tensor& a, const Tensor& b, aclDataType work) {
  const aclDataType compute = work == ACL_FLOAT16 || work == ACL_BF16 ? ACL_FLOAT : work;
  const Tensor x = Converted(a, compute);
  const Tensor y = Converted(b, compute);
  const Tensor result = Tensor::Of(function >= kEq ? ACL_BOOL : work, a.shape());
  for (int64_t i = 0; i < result.count(); ++i) {
    const Real p = x.Get(i).real();
    const Real q = y.Get(i).real();
    if (function >= kEq) {
      result.Set(i, Holds(function, x.Get(i), y.Get(i)) ? 1 : 0);
    } else if (IsComplex(work)) {
      result.Set(i, OfComplexes(function, x.Get(i), y.Get(i)));
    } else if (Contains(kFloats, work)) {
      result.Set(i, work == ACL_DOUBLE ? OfFloats(function, static_cast<double>(p), static_cast<double>(q))
                                       : OfFloats(function, static_cast<float>(p), static_cast<float>(q)));
    } else {
      const auto bits = static_cast<uint64_t>(OfWholes(function, static_cast<Whole>(p), static_cast<Whole>(q)));
      Convert(ACL_UINT64, reinterpret_cast<const std::byte*>(&bits), work, result.At(i));
    }
  }
  return result;
}

}  // namespace laneops::test
