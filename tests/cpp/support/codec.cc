#include "support/codec.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>

namespace laneops::test {
namespace {

static_assert(std::numeric_limits<Real>::digits >= 64);

constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

enum class Kind { kBool, kSigned, kUnsigned, kNarrowFloat, kFloat, kComplex };

struct Traits {
  aclDataType dtype;
  const char* name;
  int size;
  Kind kind;
  int fraction_bits = 0;
  int min_exponent = 0;
};

constexpr Traits kTraits[] = {
    {ACL_BOOL, "bool", 1, Kind::kBool},
    {ACL_INT8, "int8", 1, Kind::kSigned},
    {ACL_INT16, "int16", 2, Kind::kSigned},
    {ACL_INT32, "int32", 4, Kind::kSigned},
    {ACL_INT64, "int64", 8, Kind::kSigned},
    {ACL_UINT8, "uint8", 1, Kind::kUnsigned},
    {ACL_UINT16, "uint16", 2, Kind::kUnsigned},
    {ACL_UINT32, "uint32", 4, Kind::kUnsigned},
    {ACL_UINT64, "uint64", 8, Kind::kUnsigned},
    {ACL_FLOAT8_E4M3FN, "float8_e4m3fn", 1, Kind::kNarrowFloat, 3, -6},
    {ACL_FLOAT8_E5M2, "float8_e5m2", 1, Kind::kNarrowFloat, 2, -14},
    {ACL_HIFLOAT8, "hifloat8", 1, Kind::kNarrowFloat, 3, -15},
    {ACL_FLOAT16, "float16", 2, Kind::kNarrowFloat, 10, -14},
    {ACL_BF16, "bfloat16", 2, Kind::kNarrowFloat, 7, -126},
    {ACL_FLOAT, "float32", 4, Kind::kFloat, 23, -126},
    {ACL_DOUBLE, "float64", 8, Kind::kFloat, 52, -1022},
    {ACL_COMPLEX64, "complex64", 8, Kind::kComplex, 23, -126},
    {ACL_COMPLEX128, "complex128", 16, Kind::kComplex, 52, -1022},
};

constexpr int kDTypeLimit = ACL_FLOAT8_E4M3FN + 1;

const Traits& TraitsOf(aclDataType dtype) {
  static constexpr auto kByDType = [] {
    std::array<Traits, kDTypeLimit> table{};
    for (const Traits& traits : kTraits) table[traits.dtype] = traits;
    return table;
  }();
  return kByDType.at(dtype);
}

template <class T>
T Load(const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

template <class T>
void Store(T value, std::byte* element) {
  std::memcpy(element, &value, sizeof value);
}

uint64_t LoadBits(const Traits& traits, const std::byte* element) {
  uint64_t bits = 0;
  for (int i = 0; i < traits.size; ++i) bits |= std::to_integer<uint64_t>(element[i]) << (8 * i);
  const int spare = 64 - 8 * traits.size;
  return traits.kind == Kind::kSigned ? static_cast<int64_t>(bits << spare) >> spare : bits;
}

void StoreBits(const Traits& traits, uint64_t bits, std::byte* element) {
  for (int i = 0; i < traits.size; ++i) element[i] = static_cast<std::byte>(bits >> (8 * i));
}

// A prefix gives the number of exponent bits, whose first is the exponent's sign. The mantissa takes the rest.
Real HiFloat8Magnitude(int code) {
  if (code < 0x08) return code == 0 ? 0 : std::ldexp(1.0, code - 23);
  if (code < 0x10) return 1 + (code & 7) / 8.0;
  const int exponent_bits = code < 0x20 ? 1 : code < 0x40 ? 2 : code < 0x60 ? 3 : 4;
  const int mantissas = 1 << std::min(3, 5 - exponent_bits);
  const int hidden_bit = 1 << (exponent_bits - 1);
  const int field = code / mantissas;
  const int exponent = hidden_bit + field % hidden_bit;
  return std::ldexp(1 + static_cast<double>(code % mantissas) / mantissas, field & hidden_bit ? -exponent : exponent);
}

Real IeeeMagnitude(const Traits& traits, int code) {
  const int hidden_bit = 1 << traits.fraction_bits;
  const int field = code / hidden_bit;
  const Real significand = code % hidden_bit + (field > 0 ? hidden_bit : 0);
  return std::ldexp(significand, std::max(field - 1, 0) + traits.min_exponent - traits.fraction_bits);
}

// A 16-bit or 8-bit float as a table of its values. Encoding is a search for the nearest.
class NarrowFloat {
 public:
  NarrowFloat(aclDataType dtype, int overflow_code, int nan_code)
      : is_hifloat8_(dtype == ACL_HIFLOAT8), sign_(1 << (8 * SizeOf(dtype) - 1)), nan_code_(nan_code) {
    for (int code = 0; code < sign_; ++code) {
      const bool is_nan = !is_hifloat8_ && code > overflow_code;
      values_.push_back(is_nan ? kNan : is_hifloat8_ ? HiFloat8Magnitude(code) : IeeeMagnitude(TraitsOf(dtype), code));
      if (!is_nan) codes_.push_back(code);
    }
    std::sort(codes_.begin(), codes_.end(), [&](int a, int b) { return values_[a] < values_[b]; });
    for (const int code : codes_) magnitudes_.push_back(values_[code]);
    for (size_t i = 1; i < codes_.size(); ++i) midpoints_.push_back((magnitudes_[i - 1] + magnitudes_[i]) / 2);
    values_[overflow_code] = overflow_code == nan_code ? kNan : kInfinity;
  }

  const std::vector<Real>& magnitudes() const { return magnitudes_; }

  Real Decode(int code) const {
    if (code == nan_code_) return kNan;
    return code < sign_ ? values_[code] : -values_[code - sign_];
  }

  int Encode(Real value, bool saturate) const {
    if (std::isnan(value)) return saturate ? 0 : nan_code_;
    const Real magnitude = std::abs(value);
    size_t nearest = std::lower_bound(midpoints_.begin(), midpoints_.end(), magnitude) - midpoints_.begin();
    const bool is_tie = nearest < midpoints_.size() && magnitude == midpoints_[nearest];
    if (is_tie && (is_hifloat8_ || codes_[nearest] % 2 == 1)) ++nearest;
    const int code = codes_[saturate ? std::min(nearest, codes_.size() - 2) : nearest];
    const bool has_sign = std::signbit(value) && (code != 0 || !is_hifloat8_);
    return has_sign ? code + sign_ : code;
  }

 private:
  bool is_hifloat8_;
  int sign_;
  int nan_code_;
  std::vector<Real> values_;  // by code
  std::vector<int> codes_;    // by magnitude, with the overflow code last
  std::vector<Real> magnitudes_;
  std::vector<Real> midpoints_;
};

const NarrowFloat& NarrowFloatOf(aclDataType dtype) {
  static const NarrowFloat kFloat16(ACL_FLOAT16, 0x7C00, 0x7E00);
  static const NarrowFloat kBfloat16(ACL_BF16, 0x7F80, 0x7FC0);
  static const NarrowFloat kE4m3fn(ACL_FLOAT8_E4M3FN, 0x7F, 0x7F);
  static const NarrowFloat kE5m2(ACL_FLOAT8_E5M2, 0x7C, 0x7E);
  static const NarrowFloat kHiFloat8(ACL_HIFLOAT8, 0x6F, 0x80);
  if (dtype == ACL_FLOAT16) return kFloat16;
  if (dtype == ACL_BF16) return kBfloat16;
  return dtype == ACL_FLOAT8_E4M3FN ? kE4m3fn : dtype == ACL_FLOAT8_E5M2 ? kE5m2 : kHiFloat8;
}

uint64_t TruncateAndSaturate(const Traits& traits, Real value) {
  if (std::isnan(value)) return 0;
  const Real largest = LargestFinite(traits.dtype);
  if (traits.kind == Kind::kUnsigned) return static_cast<uint64_t>(std::clamp<Real>(value, 0, largest));
  return static_cast<int64_t>(std::clamp(value, -largest - 1, largest));
}

}  // namespace

DTypes operator+(DTypes a, const DTypes& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

bool Contains(const DTypes& dtypes, aclDataType dtype) { return std::count(dtypes.begin(), dtypes.end(), dtype) > 0; }

const char* NameOf(aclDataType dtype) { return TraitsOf(dtype).name; }

aclDataType DTypeNamed(std::string_view name) {
  for (const Traits& traits : kTraits) {
    if (name == traits.name) return traits.dtype;
  }
  throw std::invalid_argument("no dtype is named " + std::string(name));
}

int SizeOf(aclDataType dtype) { return TraitsOf(dtype).size; }

bool IsComplex(aclDataType dtype) { return TraitsOf(dtype).kind == Kind::kComplex; }

bool IsInteger(aclDataType dtype) {
  return TraitsOf(dtype).kind == Kind::kSigned || TraitsOf(dtype).kind == Kind::kUnsigned;
}

aclDataType PartOf(aclDataType dtype) {
  return dtype == ACL_COMPLEX64 ? ACL_FLOAT : dtype == ACL_COMPLEX128 ? ACL_DOUBLE : dtype;
}

Real LargestFinite(aclDataType dtype) {
  const Traits& traits = TraitsOf(PartOf(dtype));
  if (traits.kind == Kind::kBool) return 1;
  if (traits.kind == Kind::kNarrowFloat) return MagnitudesOf(dtype).end()[-2];
  if (IsInteger(dtype)) return UINT64_MAX >> (64 - 8 * traits.size + (traits.kind == Kind::kSigned));
  return traits.size == 4 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

Real SmallestNormal(aclDataType dtype) { return std::ldexp(1.0, TraitsOf(dtype).min_exponent); }

Real UnitRoundoff(aclDataType dtype) { return std::ldexp(0.5, -TraitsOf(dtype).fraction_bits); }

Real UlpAt(aclDataType dtype, Real value) {
  const Traits& traits = TraitsOf(dtype);
  if (traits.kind == Kind::kNarrowFloat) {
    const std::vector<Real>& magnitudes = MagnitudesOf(dtype);
    const auto above = std::upper_bound(magnitudes.begin(), magnitudes.end() - 1, std::abs(value));
    return above[0] - above[-1];
  }
  return std::ldexp(1.0, std::max(std::ilogb(value), traits.min_exponent) - traits.fraction_bits);
}

const std::vector<Real>& MagnitudesOf(aclDataType dtype) { return NarrowFloatOf(dtype).magnitudes(); }

Value Decode(aclDataType dtype, const std::byte* element) {
  const Traits& traits = TraitsOf(dtype);
  switch (traits.kind) {
    case Kind::kBool:
      return LoadBits(traits, element) != 0;
    case Kind::kSigned:
      return static_cast<int64_t>(LoadBits(traits, element));
    case Kind::kUnsigned:
      return LoadBits(traits, element);
    case Kind::kNarrowFloat:
      return NarrowFloatOf(dtype).Decode(static_cast<int>(LoadBits(traits, element)));
    case Kind::kFloat:
      return dtype == ACL_FLOAT ? Real{Load<float>(element)} : Real{Load<double>(element)};
    case Kind::kComplex:
      break;
  }
  return {Decode(PartOf(dtype), element).real(), Decode(PartOf(dtype), element + traits.size / 2).real()};
}

void Encode(aclDataType dtype, Value value, std::byte* element) {
  const Traits& traits = TraitsOf(dtype);
  const Real real = value.real();
  switch (traits.kind) {
    case Kind::kBool:
      return StoreBits(traits, real != 0 || value.imag() != 0, element);
    case Kind::kSigned:
    case Kind::kUnsigned:
      return StoreBits(traits, TruncateAndSaturate(traits, real), element);
    case Kind::kNarrowFloat:
      return StoreBits(traits, NarrowFloatOf(dtype).Encode(real, /*saturate=*/false), element);
    case Kind::kFloat:
      return dtype == ACL_FLOAT ? Store(static_cast<float>(real), element) : Store(static_cast<double>(real), element);
    case Kind::kComplex:
      Encode(PartOf(dtype), real, element);
      Encode(PartOf(dtype), value.imag(), element + traits.size / 2);
  }
}

void EncodeSaturated(aclDataType dtype, Real value, std::byte* element) {
  if (IsInteger(dtype)) return Encode(dtype, std::rint(value), element);
  StoreBits(TraitsOf(dtype), NarrowFloatOf(dtype).Encode(value, /*saturate=*/true), element);
}

void Convert(aclDataType from, const std::byte* source, aclDataType to, std::byte* target) {
  if (IsInteger(from) && IsInteger(to)) return StoreBits(TraitsOf(to), LoadBits(TraitsOf(from), source), target);
  Encode(to, Decode(from, source), target);
}

}  // namespace laneops::test
