// Scalar conversions between stored bits and exact values. They share no code or method with the library's kernels.
#pragma once

#include <complex>
#include <cstddef>
#include <string_view>
#include <vector>

#include "acl/acl_base.h"

namespace laneops::test {

// On x86-64 and AArch64 Linux this holds every float64 and every 64-bit integer.
using Real = long double;
using Value = std::complex<Real>;
using DTypes = std::vector<aclDataType>;

DTypes operator+(DTypes a, const DTypes& b);
bool Contains(const DTypes& dtypes, aclDataType dtype);

inline const DTypes kFloats = {ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE};
inline const DTypes kFloat8s = {ACL_FLOAT8_E4M3FN, ACL_FLOAT8_E5M2, ACL_HIFLOAT8};
inline const DTypes kComplexes = {ACL_COMPLEX64, ACL_COMPLEX128};
inline const DTypes kIntegers = {ACL_INT8,  ACL_INT16,  ACL_INT32,  ACL_INT64,
                                 ACL_UINT8, ACL_UINT16, ACL_UINT32, ACL_UINT64};
inline const DTypes kRealDTypes = kFloats + kFloat8s + kIntegers + DTypes{ACL_BOOL};
inline const DTypes kAllDTypes = kRealDTypes + kComplexes;
inline const DTypes kQuantizedDTypes = DTypes{ACL_INT8, ACL_UINT8, ACL_INT32} + kFloat8s;

// The name in JavaScript and in messages, such as "float32".
const char* NameOf(aclDataType dtype);
aclDataType DTypeNamed(std::string_view name);
int SizeOf(aclDataType dtype);
bool IsComplex(aclDataType dtype);
bool IsInteger(aclDataType dtype);
// The dtype of a complex number's parts. Any other dtype is its own.
aclDataType PartOf(aclDataType dtype);

Real LargestFinite(aclDataType dtype);
// These three are for floating and complex dtypes.
Real SmallestNormal(aclDataType dtype);
Real UnitRoundoff(aclDataType dtype);
Real UlpAt(aclDataType dtype, Real value);

// Every finite magnitude of a 16-bit or 8-bit float in rising order, then the one that would follow the largest.
const std::vector<Real>& MagnitudesOf(aclDataType dtype);

Value Decode(aclDataType dtype, const std::byte* element);
// Rounds once, as cast does from a float.
void Encode(aclDataType dtype, Value value, std::byte* element);
// Rounds to the nearest value and saturates, as quantize does. NaN gives code 0.
void EncodeSaturated(aclDataType dtype, Real value, std::byte* element);
// Casts one element.
void Convert(aclDataType from, const std::byte* source, aclDataType to, std::byte* target);

}  // namespace laneops::test
