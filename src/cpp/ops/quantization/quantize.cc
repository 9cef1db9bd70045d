#include "loops/map/scaled_map.h"
#include "ops/ops.h"
#include "ops/quantization/quantize_kernels.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

void CheckBFloat16IsUnmixed(Check& check, const Profile& profile, const Operand& x, const CheckedScaling& scaling) {
  if (profile.quantize_mixes_bfloat16) return;
  const Operand& cause = scaling.scales.dtype == kBFloat16 ? scaling.scales : scaling.zero_points;
  if (cause.dtype != kBFloat16) return;
  for (const Operand* operand : {&x, &scaling.scales, &scaling.zero_points}) {
    if (!operand->present || operand->dtype == kBFloat16) continue;
    check.Fail("{} has dtype {}; expected bfloat16 on {}, since {} is",
               {operand->name, operand->dtype, profile.name, cause.name});
  }
}

}  // namespace

Planned PlanQuantize(const Context& context, const Arg& x_arg, const Arg& scales, const Arg& zero_points,
                     std::optional<int64_t> axis, const Arg& out_arg) {
  const Profile& profile = *context.profile;
  Check check(context, "quantize");
  const Operand& x = check.Input(x_arg, profile.quantize_input);
  const CheckedScaling scaling(check, x, scales, zero_points, axis,
                               {profile.quantize_input, profile.quantize_zero_points});
  const Operand& out = check.Output(out_arg, x.shape, kInt8, profile.quantize_output);
  CheckBFloat16IsUnmixed(check, profile, x, scaling);
  for (const Operand* operand : {&x, &scaling.scales, &scaling.zero_points, &out}) {
    if (!IsPrivate(operand->format)) continue;
    check.Fail("{} has the private format {}; expected an ordinary one, such as ND",
               {operand->name, static_cast<int>(operand->format)});
  }
  return check.Finish([&] {
    const Steps steps = Steps(x.dtype).CastTo(kFloat32).Then(QuantizeKernels::Get().quantize(out.dtype), out.dtype);
    // Adding -0 changes nothing, not even the sign of a zero.
    return PlanScaledMap(x, scaling.Views(-0.0F), steps, out, context.threads);
  });
}

}  // namespace laneops
