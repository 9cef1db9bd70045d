#include "loops/map/scaled_map.h"
#include "ops/quantization/family.h"
#include "ops/quantization/quantize_kernels.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis, kTo, kCodes };

Planned PlanDequantize(Check& check, const Call& call) {
  const Operand& q = check.Input();
  const DType codes = call.attr(kCodes).dtype(q.dtype);
  if (codes != q.dtype) check.Fail("dtype is {}; expected {}, that of {}", {codes, q.dtype, q.name});
  const CheckedScaling scaling(check, q, call.attr(kAxis));
  const Operand& out = check.Output(q.shape, kFloat32);
  return check.Finish(scaling.cut(), [&] {
    const DType read = q.dtype == kInt8 || q.dtype == kUint8 ? q.dtype : kFloat32;
    const Steps steps =
        Steps(q.dtype).CastTo(read).Then(QuantizeKernels::Get().dequantize(read), kFloat32).CastTo(out.dtype);
    return PlanScaledMap(q, scaling.Views(0.0F), steps, out, check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("q", kCodeDTypes), In("scales", kFloats).Option(),
                                    In("zeroPoints", kRealDTypes).Option().Optional(), Out("out", kFloats)};
constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::ResultDType("to"), attr::AnyDType("dtype")};

}  // namespace

constinit const OpDef kDequantize = {"dequantize", kTensors, kAttrs, PlanDequantize};

}  // namespace laneops
