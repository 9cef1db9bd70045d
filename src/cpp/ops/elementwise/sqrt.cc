#include "loops/map/map.h"
#include "ops/elementwise/sqrt_kernels.h"
#include "ops/ops.h"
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

Planned PlanRoot(const Context& context, const Arg& x_arg, DTypeSet inputs, const Arg& out_arg) {
  Check check(context, "sqrt");
  const Operand& x = check.Input(x_arg, inputs);
  const Operand& out = check.Output(out_arg, x.shape, FloatingResultOf(x.dtype), context.profile->sqrt_output);
  check.KeepsComplex(x, out);
  return check.Finish([&] {
    const bool is_double = kNeedsFloat64.Has(x.dtype) || kNeedsFloat64.Has(out.dtype);
    const DType compute = x.dtype == out.dtype ? x.dtype : ComputeDType(IsComplex(x.dtype), is_double);
    return PlanMap(x, Steps(x.dtype).CastTo(compute).Then(RootOf(compute), compute).CastTo(out.dtype), out,
                   context.threads);
  });
}

}  // namespace

Planned PlanSqrt(const Context& context, const Arg& x, const Arg& out) {
  return PlanRoot(context, x, context.profile->sqrt_input, out);
}

Planned PlanSqrtInPlace(const Context& context, const Arg& x) {
  return PlanRoot(context, x, context.profile->sqrt_in_place, x);
}

}  // namespace laneops
