#include "ops/elementwise/combination.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "loops/map/map.h"
#include "simd/convert_kernels.h"

namespace laneops {
namespace {

using Result = BinaryFunction::Result;

}  // namespace

Combination::Combination(Check& check, const Call& call) : check_(check), call_(call) {
  const Operand& first = check.Input();
  const Operand& second = check.Input();
  const Operand& third = call.tensors.size() > 3 ? check.Input() : second;
  const bool has_condition = function().result == Result::kChosen;
  if (!has_condition) values_.push_back(&first);
  if (second.present) values_.push_back(&second);
  if (third.present && &third != &second) values_.push_back(&third);
  if (check.ok() && values_.size() < 2) {
    check.Fail("{} and {} are both absent; expected at least one", {second.name, third.name}, Code::kNullArgument);
  }
  shape_ = check.BroadcastShape({&first, &second, &third});
  promoted_ = Check::Promoted({has_condition ? &second : &first, &second, &third});
}

DType Combination::natural_result() const {
  if (function().result == Result::kTruth) return kBool;
  return function().result == Result::kFloating ? FloatingResultOf(promoted_) : promoted_;
}

const Operand& Combination::Output(DType least) {
  return check_.Output(shape_, natural_result(), CastTargetsOf(least));
}

DType Combination::WideEnoughFor(DType out) const {
  if (KindOf(promoted_) >= Kind::kFloat) return Promote(promoted_, RealOf(out));
  if (KindOf(out) >= Kind::kFloat) return Promote(FloatingResultOf(promoted_), RealOf(out));
  if (promoted_ != kBool && BitsOf(out) <= BitsOf(promoted_)) return promoted_;
  const DType both = Promote(promoted_, out);
  return both == kFloat64 ? kInt64 : both;
}

DType Combination::ExactForComparison() const {
  const Operand* weak = values_[0];
  const Operand* strong = values_[1];
  if (strong->weakness.is_weak) std::swap(weak, strong);
  if (!weak->weakness.is_weak || KindOf(strong->dtype) > Kind::kInteger || IsComplex(promoted_)) return promoted_;
  if (KindOf(promoted_) == Kind::kFloat) return BitsOf(strong->dtype) >= 32 ? kFloat64 : promoted_;
  if (weak->weakness.FitsIn(promoted_)) return promoted_;
  for (const DType signed_dtype : {kInt16, kInt32, kInt64}) {
    if (weak->weakness.FitsIn(signed_dtype)) return Promote(promoted_, signed_dtype);
  }
  return kFloat64;
}

Planned Combination::Finish(const Evaluation& evaluation) {
  return check_.Finish(Cut::Elementwise(shape_), [&] { return MakePlan(evaluation); });
}

// With one bound, clamp is a maximum or a minimum.
MapKernel Combination::KernelFor(DType dtype) const {
  const BinaryKernels& kernels = BinaryKernels::Get();
  if (function().kernel != &BinaryKernels::clamp || values_.size() == 3) return (kernels.*function().kernel)(dtype);
  return (check_.operands()[1].present ? kernels.maximum : kernels.minimum)(dtype);
}

PlanPtr Combination::MakePlan(const Evaluation& evaluation) const {
  const Result result = function().result;
  const DType work = evaluation.work;
  DType compute = work == kBool ? kUint8 : work;
  if (kHalves.Has(work) && result != Result::kChosen) compute = kFloat32;
  compute = evaluation.compute.value_or(compute);

  const std::span<const Operand> operands = check_.operands();
  const auto slot_of = [&](const Operand* operand) { return static_cast<int>(operand - operands.data()); };
  const auto read = [&](const Operand* value) {
    MapOperand input = {slot_of(value), *value, Steps(value->dtype)};
    if (value->weakness.is_weak) {
      input.steps.CastTo(work);
    } else if (result == Result::kTruth && work == kFloat64 && promoted_ != kFloat64 && BitsOf(value->dtype) == 64) {
      // Beside a weak number, an integer that is rounded to odd stays on its side of it.
      input.steps.Then(ConvertKernels::Get().narrow_to_odd(value->dtype), kFloat64);
    }
    input.steps.CastTo(compute);
    return input;
  };
  const auto condition = [&] {
    const Operand& mask = operands[0];
    return MapOperand::ReadAs(0, mask,
                              BitsOf(mask.dtype) == 8 && KindOf(mask.dtype) < Kind::kFloat ? mask.dtype : kBool);
  };
  const auto literal = [&] {
    MapOperand input = MapOperand::Literal(evaluation.last_input->dtype, evaluation.last_input->words);
    input.steps.CastTo(compute);
    return input;
  };

  const Operand& out = operands.back();
  MapOperand output = {slot_of(&out), out, Steps(result == Result::kTruth ? kBool : compute)};
  if (evaluation.rounds_to_work && result != Result::kTruth) output.steps.CastTo(work);
  output.steps.CastTo(out.dtype);

  const MapKernel kernel = evaluation.kernel != nullptr ? evaluation.kernel(compute) : KernelFor(compute);
  const auto plan = [&](std::initializer_list<MapOperand> inputs) {
    return PlanMap(inputs, kernel, output, check_.threads());
  };
  if (result == Result::kChosen) return plan({condition(), read(values_[0]), read(values_[1])});
  if (evaluation.last_input) return plan({read(values_[0]), read(values_[1]), literal()});
  if (values_.size() == 3) return plan({read(values_[0]), read(values_[1]), read(values_[2])});
  const int first = function().is_mirrored ? 1 : 0;
  return plan({read(values_[first]), read(values_[1 - first])});
}

}  // namespace laneops
