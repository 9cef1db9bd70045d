#include "loops/cast_steps.h"

#include "simd/convert_kernels.h"

namespace laneops {
namespace {

constexpr DTypeSet kNarrowFloats = kHalves | kFloat8s | DTypeSet{kFloat8E8M0, kFloat4E2M1, kFloat4E1M2};
constexpr DTypeSet kBeyondFloat32 = {kFloat64, kComplex128, kInt64, kUint64};

CastStep FirstStepFromInteger(const ConvertKernels& convert, DType from, DType to) {
  const size_t size = SizeOf(from);
  if (kIntegers.Has(to)) return {convert.resize(from, to), to};
  if (size < 4 || (size == 4 && RealOf(to) == kFloat32)) return {convert.to_float32(from), kFloat32};
  return {size == 4 || RealOf(to) == kFloat64 ? convert.to_float64(from) : convert.narrow_to_odd(from), kFloat64};
}

}  // namespace

bool CastKeepsBits(DType from, DType to) {
  return from == to || (kIntegers.Has(from) && kIntegers.Has(to) && SizeOf(from) == SizeOf(to));
}

CastStep FirstCastStep(DType from, DType to) {
  const ConvertKernels& convert = ConvertKernels::Get();
  if (to == kBool && from != kFloat8E8M0) return {convert.to_bool(from), to};
  if (from == kBool) return {convert.to_bool(from), kUint8};
  if (kIntegers.Has(from)) return FirstStepFromInteger(convert, from, to);
  if (IsComplex(from) && IsComplex(to)) {
    return {(to == kComplex64 ? convert.to_float32(kFloat64) : convert.from_float32(kFloat64)).OnPairs(), to};
  }
  if (from == kComplex128) return {convert.to_float64(from), kFloat64};
  if (from == kFloat32) {
    const DType next = kBeyondFloat32.Has(to) ? kFloat64 : to;
    return {convert.from_float32(next), next};
  }
  if (from == kFloat64 && kNarrowFloats.Has(to)) return {convert.narrow_to_odd(from), kFloat32};
  if (from == kFloat64 && RealOf(to) != kFloat32) return {convert.from_float64(to), to};
  return {convert.to_float32(from), kFloat32};
}

}  // namespace laneops
