#include "loops/map/scaled_map.h"
#include "ops/ops.h"
#include "ops/quantization/quantize_kernels.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanDequantize(const Context& context, const Arg& q_arg, const Arg& scales, const Arg& zero_points,
                       std::optional<int64_t> axis, std::optional<DType> q_dtype, const Arg& out_arg) {
  const Profile& profile = GenericProfile();
  Check check(context, "dequantize");
  const Operand& q = check.Input(q_arg, profile.quantize_output);
  if (q_dtype && *q_dtype != q.dtype) check.Fail("dtype is {}; expected {}, that of {}", {*q_dtype, q.dtype, q.name});
  const CheckedScaling scaling(check, q, scales, zero_points, axis,
                               {profile.quantize_input, profile.quantize_zero_points});
  const Operand& out = check.Output(out_arg, q.shape, kFloat32, kFloats);
  return check.Finish([&] {
    const DType read = q.dtype == kInt8 || q.dtype == kUint8 ? q.dtype : kFloat32;
    const Steps steps =
        Steps(q.dtype).CastTo(read).Then(QuantizeKernels::Get().dequantize(read), kFloat32).CastTo(out.dtype);
    return PlanScaledMap(q, scaling.Views(0.0F), steps, out, context.threads);
  });
}

}  // namespace laneops
