// Element types, and sets of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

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
  kHiFloat8 = 34,
  kFloat8E5M2 = 35,
  kFloat8E4M3 = 36,
};
using enum DType;

class DTypeSet {
 public:
  static constexpr int kCapacity = 64;

  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> members) {
    for (const DType member : members) bits_ |= Bit(member);
  }

  constexpr bool Has(DType dtype) const { return (bits_ & Bit(dtype)) != 0; }

  friend constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) { return FromBits(a.bits_ | b.bits_); }
  friend constexpr DTypeSet operator-(DTypeSet a, DTypeSet b) { return FromBits(a.bits_ & ~b.bits_); }

 private:
  static constexpr uint64_t Bit(DType dtype) {
    const auto index = static_cast<uint32_t>(dtype);
    return index < kCapacity ? uint64_t{1} << index : 0;
  }
  static constexpr DTypeSet FromBits(uint64_t bits) {
    DTypeSet set;
    set.bits_ = bits;
    return set;
  }

  uint64_t bits_ = 0;
};

inline constexpr DTypeSet kSignedIntegers = {kInt8, kInt16, kInt32, kInt64};
inline constexpr DTypeSet kIntegers = kSignedIntegers | DTypeSet{kUint8, kUint16, kUint32, kUint64};
inline constexpr DTypeSet kFloat8s = {kFloat8E4M3, kFloat8E5M2, kHiFloat8};
inline constexpr DTypeSet kHalves = {kFloat16, kBFloat16};
inline constexpr DTypeSet kFloats = kHalves | DTypeSet{kFloat32, kFloat64};
inline constexpr DTypeSet kComplexes = {kComplex64, kComplex128};
inline constexpr DTypeSet kAllDTypes = kIntegers | kFloat8s | kFloats | kComplexes | DTypeSet{kBool};

// The name that JavaScript and messages use; null for a value outside kAllDTypes.
const char* NameOf(DType dtype);

// Bytes per element, for a member of kAllDTypes.
constexpr size_t SizeOf(DType dtype) {
  constexpr DTypeSet kFourBytes = {kFloat32, kInt32, kUint32};
  constexpr DTypeSet kEightBytes = {kFloat64, kInt64, kUint64, kComplex64};
  constexpr DTypeSet kTwoBytes = {kFloat16, kBFloat16, kInt16, kUint16};
  if (kFourBytes.Has(dtype)) return 4;
  if (kEightBytes.Has(dtype)) return 8;
  if (kTwoBytes.Has(dtype)) return 2;
  return dtype == kComplex128 ? 16 : 1;
}

constexpr bool IsComplex(DType dtype) { return kComplexes.Has(dtype); }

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

// What sqrt and mean return for `dtype` when the caller names no result dtype.
constexpr DType FloatingResultOf(DType dtype) {
  if ((kFloats | kComplexes).Has(dtype)) return dtype;
  return SizeOf(dtype) == 8 ? kFloat64 : kFloat32;
}

}  // namespace laneops
