#include "loops/map/map.h"
#include "ops/elementwise/sqrt_kernels.h"
#include "ops/elementwise/unary.h"
#include "ops/families.h"
#include "runtime/check.h"

namespace laneops {
namespace {

constexpr DTypeSet kNeedsFloat64 = {kFloat64, kComplex128, kInt64, kUint64};

MapKernel RootOf(DType dtype) {
  const SqrtKernels& kernels = SqrtKernels::Get();
  switch (dtype) {
    case kFloat16:
      return kernels.float16;
    case kBFloat16:
      return kernels.bfloat16;
    case kFloat32:
      return kernels.float32;
    case kFloat64:
      return kernels.float64;
    case kComplex64:
      return kernels.complex64;
    default:
      return kernels.complex128;
  }
}

Planned PlanSqrt(Check& check, const Call& /*call*/) {
  const Operand& x = check.Input();
  const Operand& out = check.Output(x.shape, FloatingResultOf(x.dtype));
  check.KeepsComplex(x, out);
  return check.Finish(Cut::Elementwise(x.shape), [&] {
    const bool is_double = kNeedsFloat64.Has(x.dtype) || kNeedsFloat64.Has(out.dtype);
    const DType compute = x.dtype == out.dtype ? x.dtype : ComputeDType(IsComplex(x.dtype), is_double);
    return PlanMap(x, Steps(x.dtype).CastTo(compute).Then(RootOf(compute), compute).CastTo(out.dtype), out,
                   check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("x", ChipDTypes(kPlainDTypes, cann::kNumbers).Since(kDav2002, {kBFloat16})),
                                    Out("out", kFloats | kComplexes)};
constexpr AttrParam kAttrs[] = {attr::ResultDType()};
constexpr ChipDTypes kInPlace = ChipDTypes(kFloats | kComplexes, cann::kFloatsAndDouble | kComplexes).PlusBFloat16();
constexpr const OpDef* kMembers[] = {&kSqrt};

}  // namespace

constinit const OpDef kSqrt = {"sqrt", kTensors, kAttrs, PlanSqrt, nullptr, &kInPlace};
constinit const Family kUnaryFamily = kMembers;

}  // namespace laneops
