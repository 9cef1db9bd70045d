#include "loops/steps.h"

#include <algorithm>

#include "simd/convert_kernels.h"

namespace laneops {
namespace {

constexpr DTypeSet kNarrowFloats = kHalves | kFloat8s;
constexpr DTypeSet kBeyondFloat32 = {kFloat64, kComplex128, kInt64, kUint64};

}  // namespace

Steps& Steps::Then(MapKernel kernel, DType result) {
  kernels_.push_back(kernel);
  output_ = result;
  return *this;
}

Steps& Steps::CastTo(DType to) {
  while (output_ != to) StepToward(to);
  return *this;
}

// Every step but the last is exact, or rounds to odd.
void Steps::StepToward(DType to) {
  const ConvertKernels& convert = ConvertKernels::Get();
  const DType from = output_;
  if (to == kBool) {
    Then(convert.to_bool(from), to);
  } else if (from == kBool) {
    Then(convert.to_bool(from), kUint8);
  } else if (kIntegers.Has(from)) {
    IntegerStepToward(to);
  } else if (IsComplex(from) && IsComplex(to)) {
    Then((to == kComplex64 ? convert.to_float32(kFloat64) : convert.from_float32(kFloat64)).OnPairs(), to);
  } else if (from == kComplex128) {
    Then(convert.to_float64(from), kFloat64);
  } else if (from == kFloat32) {
    const DType next = kBeyondFloat32.Has(to) ? kFloat64 : to;
    Then(convert.from_float32(next), next);
  } else if (from == kFloat64 && kNarrowFloats.Has(to)) {
    Then(convert.narrow_to_odd(from), kFloat32);
  } else if (from == kFloat64 && RealOf(to) != kFloat32) {
    Then(convert.from_float64(to), to);
  } else {
    Then(convert.to_float32(from), kFloat32);
  }
}

void Steps::IntegerStepToward(DType to) {
  const ConvertKernels& convert = ConvertKernels::Get();
  const DType from = output_;
  const size_t size = SizeOf(from);
  if (kIntegers.Has(to) && SizeOf(to) == size) {
    output_ = to;
  } else if (kIntegers.Has(to)) {
    Then(convert.resize(from, to), to);
  } else if (size < 4 || (size == 4 && RealOf(to) == kFloat32)) {
    Then(convert.to_float32(from), kFloat32);
  } else {
    Then(size == 4 || RealOf(to) == kFloat64 ? convert.to_float64(from) : convert.narrow_to_odd(from), kFloat64);
  }
}

size_t Steps::widest() const {
  size_t widest = SizeOf(input_);
  for (const MapKernel& kernel : kernels_) widest = std::max<size_t>(widest, kernel.out_size);
  return widest;
}

}  // namespace laneops
