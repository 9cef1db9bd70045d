// Element types, the one table of their properties, and sets of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace laneops {

// The values are those of aclDataType. A caller's DType may hold any other value until Check has seen it.
enum class DType : int32_t {
  kFloat32 = 0,
  kFloat16 = 1,
  kInt8 = 2,
  kInt32 = 3,
  kUint8 = 4,
  kInt16 = 6,
  kUint16 = 7,
  kUint32 = 8,
  kInt64 = 9,
  kUint64 = 10,
  kFloat64 = 11,
  kBool = 12,
  kComplex64 = 16,
  kComplex128 = 17,
  kBFloat16 = 27,
  kInt4 = 29,
  kBit = 30,
  kHiFloat8 = 34,
  kFloat8E5M2 = 35,
  kFloat8E4M3 = 36,
  kFloat8E8M0 = 37,
  kFloat4E2M1 = 40,
  kFloat4E1M2 = 41,
  kUint4 = 63,  // CANN has none
};
using enum DType;

inline constexpr int kDTypeCodes = 64;

// In the order of promotion.
enum class Kind : uint8_t { kBoolean, kInteger, kFloat, kComplex };

struct DTypeInfo {
  const char* name = nullptr;  // as JavaScript and messages have it
  uint8_t bits = 0;
  Kind kind = Kind::kBoolean;
  bool is_signed = false;
  double largest = 0;  // finite value
};

// No default, so that a dtype without a row does not compile.
consteval DTypeInfo Describe(DType dtype) {
  constexpr double kFloat32Max = std::numeric_limits<float>::max();
  constexpr double kFloat64Max = std::numeric_limits<double>::max();
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
  // clang-format off
  switch (dtype) {
    case kBool:       return {"bool",            8, Kind::kBoolean, false, 1};
    case kBit:        return {"bit",             1, Kind::kInteger, true,  1};
    case kInt4:       return {"int4",            4, Kind::kInteger, true,  7};
    case kUint4:      return {"uint4",           4, Kind::kInteger, false, 15};
    case kInt8:       return {"int8",            8, Kind::kInteger, true,  127};
    case kUint8:      return {"uint8",           8, Kind::kInteger, false, 255};
    case kInt16:      return {"int16",          16, Kind::kInteger, true,  32767};
    case kUint16:     return {"uint16",         16, Kind::kInteger, false, 65535};
    case kInt32:      return {"int32",          32, Kind::kInteger, true,  0x1p31 - 1};
    case kUint32:     return {"uint32",         32, Kind::kInteger, false, 0x1p32 - 1};
    case kInt64:      return {"int64",          64, Kind::kInteger, true,  0x1p63};
    case kUint64:     return {"uint64",         64, Kind::kInteger, false, 0x1p64};
    case kFloat4E1M2: return {"float4_e1m2",     4, Kind::kFloat,   true,  1.75};
    case kFloat4E2M1: return {"float4_e2m1",     4, Kind::kFloat,   true,  6};
    case kFloat8E4M3: return {"float8_e4m3fn",   8, Kind::kFloat,   true,  448};
    case kFloat8E5M2: return {"float8_e5m2",     8, Kind::kFloat,   true,  57344};
    case kFloat8E8M0: return {"float8_e8m0",     8, Kind::kFloat,   false, 0x1p127};
    case kHiFloat8:   return {"hifloat8",        8, Kind::kFloat,   true,  32768};
    case kFloat16:    return {"float16",        16, Kind::kFloat,   true,  65504};
    case kBFloat16:   return {"bfloat16",       16, Kind::kFloat,   true,  0x1.FEp127};
    case kFloat32:    return {"float32",        32, Kind::kFloat,   true,  kFloat32Max};
    case kFloat64:    return {"float64",        64, Kind::kFloat,   true,  kFloat64Max};
    case kComplex64:  return {"complex64",      64, Kind::kComplex, true,  kFloat32Max};
    case kComplex128: return {"complex128",    128, Kind::kComplex, true,  kFloat64Max};
  }
    // clang-format on
#pragma GCC diagnostic pop
  return {};
}

inline constexpr auto kDTypeTable = []() consteval {
  std::array<DTypeInfo, kDTypeCodes + 1> table;  // the last row stands for every larger code
  for (int code = 0; code < kDTypeCodes; ++code) table[code] = Describe(static_cast<DType>(code));
  return table;
}();

// A value that is no dtype has a null name and no bits.
constexpr const DTypeInfo& InfoOf(DType dtype) {
  const auto code = static_cast<uint32_t>(dtype);
  return kDTypeTable[code < kDTypeCodes ? code : kDTypeCodes];
}

constexpr const char* NameOf(DType dtype) { return InfoOf(dtype).name; }
constexpr int BitsOf(DType dtype) { return InfoOf(dtype).bits; }
constexpr Kind KindOf(DType dtype) { return InfoOf(dtype).kind; }
constexpr bool IsSigned(DType dtype) { return InfoOf(dtype).is_signed; }
constexpr double LargestOf(DType dtype) { return InfoOf(dtype).largest; }
// Bytes per element, rounded up: loops see a packed tensor through View::AsBytes.
constexpr size_t SizeOf(DType dtype) { return (InfoOf(dtype).bits + size_t{7}) / 8; }

class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> members) {
    for (const DType member : members) bits_ |= Bit(member);
  }

  constexpr bool Has(DType dtype) const { return (bits_ & Bit(dtype)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }

  friend constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) { return FromBits(a.bits_ | b.bits_); }
  friend constexpr DTypeSet operator&(DTypeSet a, DTypeSet b) { return FromBits(a.bits_ & b.bits_); }
  friend constexpr DTypeSet operator-(DTypeSet a, DTypeSet b) { return FromBits(a.bits_ & ~b.bits_); }

 private:
  static constexpr uint64_t Bit(DType dtype) {
    const auto index = static_cast<uint32_t>(dtype);
    return index < kDTypeCodes ? uint64_t{1} << index : 0;
  }
  static constexpr DTypeSet FromBits(uint64_t bits) {
    DTypeSet set;
    set.bits_ = bits;
    return set;
  }

  uint64_t bits_ = 0;
};

// These are listed, not derived from the table: a new dtype reaches no operator until it is added to one.
inline constexpr DTypeSet kSignedIntegers = {kInt8, kInt16, kInt32, kInt64};
inline constexpr DTypeSet kIntegers = kSignedIntegers | DTypeSet{kUint8, kUint16, kUint32, kUint64};
inline constexpr DTypeSet kFloat8s = {kFloat8E4M3, kFloat8E5M2, kHiFloat8};
inline constexpr DTypeSet kHalves = {kFloat16, kBFloat16};
inline constexpr DTypeSet kFloats = kHalves | DTypeSet{kFloat32, kFloat64};
inline constexpr DTypeSet kComplexes = {kComplex64, kComplex128};
// Those whose elements are whole bytes and stand for themselves.
inline constexpr DTypeSet kPlainDTypes = kIntegers | kFloat8s | kFloats | kComplexes | DTypeSet{kBool};
inline constexpr DTypeSet kRealDTypes = kPlainDTypes - kComplexes;
// Several to a byte. Each row starts on a byte, and is padded with zero bits.
inline constexpr DTypeSet kPackedDTypes = {kInt4, kUint4, kFloat4E2M1, kFloat4E1M2, kBit};
inline constexpr DTypeSet kAllDTypes = kPlainDTypes | kPackedDTypes | DTypeSet{kFloat8E8M0};

constexpr bool IsComplex(DType dtype) { return kComplexes.Has(dtype); }
constexpr bool IsPacked(DType dtype) { return kPackedDTypes.Has(dtype); }

// The elements of a packed dtype that share a byte; 1 for any other.
constexpr int64_t ElementsPerByte(DType dtype) { return IsPacked(dtype) ? 8 / BitsOf(dtype) : 1; }

// The dtype of a complex number's parts; a real dtype is its own.
constexpr DType RealOf(DType dtype) {
  if (!IsComplex(dtype)) return dtype;
  return dtype == kComplex64 ? kFloat32 : kFloat64;
}

// One of the four dtypes that kernels compute in.
constexpr DType ComputeDType(bool is_complex, bool is_double) {
  if (is_complex) return is_double ? kComplex128 : kComplex64;
  return is_double ? kFloat64 : kFloat32;
}

// What a function with real results gives for `dtype` when the caller names no other.
constexpr DType FloatingResultOf(DType dtype) {
  if ((kFloats | kComplexes).Has(dtype)) return dtype;
  return SizeOf(dtype) == 8 ? kFloat64 : kFloat32;
}

}  // namespace laneops
