// TransQuantParam: a scale and an offset in one word, as CANN's quantized products take them.
#include <algorithm>

#include "loops/map/map.h"
#include "ops/quantization/cann/cann_kernels.h"
#include "ops/quantization/cann/operators.h"
#include "runtime/check.h"

namespace laneops {
namespace {

// Checks a tensor of shape (n) or (1, n), and gives it as (n).
View CheckRow(Check& check, const Operand& operand, int64_t length, bool may_be_single) {
  const bool is_row = operand.rank() == 1 || (operand.rank() == 2 && operand.shape[0] == 1);
  if (!is_row || operand.empty() || (operand.count() != length && !(may_be_single && operand.count() == 1))) {
    check.Fail("{} has shape {}; expected {}[{}] or [1, {}], not empty",
               {operand.name, operand.shape, may_be_single ? "[1], " : "", length, length});
  }
  if (operand.format != Format::kNd)
    check.Fail("{} has format {}; expected ND", {operand.name, static_cast<int>(operand.format)});
  return check.ok() ? View{operand.dtype, {operand.count()}, {operand.strides.back()}} : View();
}

Planned PlanTransQuantParam(Check& check, const Call& /*call*/) {
  const Operand& scale = check.Input();
  const Operand& offset = check.Input();
  const int64_t length = std::max(scale.count(), offset.count());
  const View scales = CheckRow(check, scale, length, true);
  const View offsets = offset.present ? CheckRow(check, offset, length, true) : View();
  const View words = CheckRow(check, check.Output(check.NextShape({length}), kUint64), length, false);
  return check.Finish(Cut(), [&] {
    const MapOperand inputs[] = {MapOperand::ReadAs(0, scales, kFloat32), offset.present
                                                                              ? MapOperand::ReadAs(1, offsets, kFloat32)
                                                                              : MapOperand::Literal(kFloat32, 0.0F)};
    return PlanMap(inputs, CannKernels::Get().pack_parameters, MapOperand::WrittenFrom(2, words, kUint64),
                   check.threads());
  });
}

constexpr ChipDTypes kInputs = ChipDTypes(DTypeSet{kFloat32}).On(kDav1001, {});
constexpr TensorParam kTensors[] = {In("scale", kInputs), In("offset", kInputs).Optional(),
                                    Out("out", DTypeSet{kUint64, kInt64})};

}  // namespace

constinit const OpDef kTransQuantParam = {"transQuantParam", kTensors, {}, PlanTransQuantParam};

}  // namespace laneops
