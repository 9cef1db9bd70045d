#include "ops/quantization/family.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis, kTo, kBlockSize, kCodes };

Planned PlanDequantize(Check& check, const Call& call) {
  const Operand& q = check.Input();
  const DType codes = call.attr(kCodes).dtype(q.dtype);
  if (codes != q.dtype) check.Fail("dtype is {}; expected {}, that of {}", {codes, q.dtype, q.name});
  const CheckedScaling scaling(check, q, call.attr(kAxis), call.attr(kBlockSize), /*cann_shapes=*/false);
  const Operand& out = check.Output(q.shape, kFloat32);
  return scaling.Finish(check, out, [&] { return Formula::Dequantizing(q.dtype); });
}

constexpr TensorParam kTensors[] = {In("q", kCodeDTypes), In("scales", kScaleDTypes).Option(),
                                    In("zeroPoints", kZeroPointDTypes).Option().Optional(), Out("out", kFloats)};
constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::ResultDType("to"), attr::Integers("blockSize"),
                                attr::AnyDType("dtype")};

}  // namespace

constinit const OpDef kDequantize = {"dequantize", kTensors, kAttrs, PlanDequantize};

}  // namespace laneops
