#include "runtime/check.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/layout.h"
#include "simd/target.h"

namespace laneops {

Planned PlanCall(const Context& context, const Call& call) {
  Check check(context, call);
  return call.op.plan(check, call);
}

Check::Check(const Context& context, const Call& call)
    : context_(context), call_(call), executor_(new (std::nothrow) Executor(call.op.name)) {
  const size_t slots = call.tensors.size();
  if (!executor_ || !executor_->operands_.Allocate(slots) || !addresses_.Allocate(slots)) {
    Fail("there is no memory left for the executor", {}, Code::kOutOfMemory);
    return;
  }
  for (size_t slot = 0; slot < slots; ++slot) addresses_[slot] = call.spec(slot) ? call.spec(slot)->data : nullptr;
  Attributes();
}

void Check::Attributes() {
  for (int index = 0; index < std::ssize(call_.op.attrs); ++index) {
    const AttrParam& param = call_.op.attrs[index];
    const Attr& attr = call_.attr(index);
    if (!attr.present()) {
      if (param.is(AttrParam::kRequired)) FailNull(param.name);
    } else if (param.type == AttrParam::Type::kResultDType) {
      result_attr_ = index;
    } else if (param.type == AttrParam::Type::kChoice &&
               static_cast<uint64_t>(attr.integer()) >= param.choices.size()) {
      Text choices;
      for (size_t i = 0; i < param.choices.size(); ++i) {
        choices.Append("{}{} ({})", {ListSeparator(i, param.choices.size()), i, param.choices[i]});
      }
      Fail("{} is {}; expected {}", {param.name, attr.integer(), choices.view()});
    }
  }
}

const char* Check::NameAt(int slot) const {
  const char* const name = call_.tensors[slot].name;
  return name != nullptr ? name : call_.param(slot).name;
}

DTypeSet Check::DTypesAt(int slot) const {
  const ChipDTypes* dtypes = call_.tensors[slot].dtypes;
  if (dtypes == nullptr && slot == 0 && call_.is_in_place) dtypes = call_.op.in_place_dtypes;
  return (dtypes != nullptr ? *dtypes : call_.param(slot).dtypes)[chip()];
}

Operand& Check::Take() {
  const int slot = next_slot_++;
  if (!ok()) return placeholder_;
  Operand& operand = executor_->operands_[slot];
  operand.name = NameAt(slot);
  return operand;
}

const Operand& Check::Input(DTypeSet allowed) {
  const int slot = next_slot_;
  const TensorParam& param = call_.param(slot);
  const TensorSpec* const spec = call_.spec(slot);
  if (spec == nullptr && !param.is(TensorParam::kOptional)) FailNull(NameAt(slot));
  Operand& operand = Take();
  if (!ok() || spec == nullptr) return operand;
  DTypeIn(operand.name, spec->dtype, DTypesAt(slot) & allowed);
  Describe(operand, *spec, param);
  return ok() ? operand : placeholder_;
}

const Operand& Check::Output(const Dims& shape, DType fallback, DTypeSet allowed) {
  const int slot = next_slot_;
  const TensorParam& param = call_.param(slot);
  const TensorSpec* const given = call_.spec(slot);
  const bool is_left_out = given == nullptr && !context_.infer_outputs;
  if (is_left_out && !param.is(TensorParam::kOptional)) FailNull(NameAt(slot));
  Operand& operand = Take();
  if (!ok() || is_left_out) return operand;
  if (first_output_ < 0) first_output_ = slot;
  operand.is_output = true;

  operand.dtype = given != nullptr ? given->dtype : fallback;
  if (slot == first_output_ && result_attr_ >= 0) operand.dtype = call_.attr(result_attr_).dtype();
  allowed = allowed & DTypesAt(slot);
  if (!allowed.Has(operand.dtype)) FailResultDType(operand, allowed);
  if (given != nullptr && given->dtype != operand.dtype) {
    Fail("{} has dtype {}; expected {}, the dtype that was asked for", {operand.name, given->dtype, operand.dtype});
  }
  Describe(operand, given != nullptr ? *given : TensorSpec{.dtype = operand.dtype, .shape = shape}, param);
  if (operand.shape != shape) Fail("{} has shape {}; expected {}", {operand.name, operand.shape, shape});
  return ok() ? operand : placeholder_;
}

const Operand& Check::Absent() {
  if (call_.spec(next_slot_) != nullptr) Fail("{} is given; expected none with these options", {NameAt(next_slot_)});
  return Take();
}

Dims Check::NextShape(const Dims& fallback) {
  const TensorSpec* const spec = call_.spec(next_slot_);
  return spec != nullptr ? Shape(NameAt(next_slot_), spec->shape) : fallback;
}

std::span<const Operand> Check::operands() const {
  return ok() ? executor_->operands().first(next_slot_) : std::span<const Operand>();
}

void Check::Describe(Operand& operand, const TensorSpec& spec, const TensorParam& param) {
  operand.shape = Shape(operand.name, spec.shape);
  if (!ok()) return;
  operand.present = true;
  operand.dtype = spec.dtype;
  operand.format = spec.format;
  operand.weakness = spec.weakness;
  LayOut(*this, operand, spec, param.is(TensorParam::kAnyPackedAxis));
}

void Check::FailDType(const char* pattern, const char* name, DType dtype, DTypeSet expected) {
  if (expected.empty() && on_chip()) return Fail("{} has no such operator for these arguments", {NameOf(chip())});
  Fail(pattern, {name, dtype, expected, on_chip() ? " on " : "", on_chip() ? NameOf(chip()) : ""});
}

void Check::DTypeIn(const char* name, DType dtype, DTypeSet allowed) {
  if (!allowed.Has(dtype)) FailDType("{} has dtype {}; expected {}{}{}", name, dtype, allowed);
}

void Check::FailResultDType(const Operand& output, DTypeSet expected) {
  if (!ok()) return;
  const auto slot = static_cast<int>(&output - executor_->operands_.data());
  if (slot == first_output_ && result_attr_ >= 0) {
    return FailDType("{} is {}; expected {}{}{}", call_.op.attrs[result_attr_].name, output.dtype, expected);
  }
  FailDType("{} has dtype {}; expected {}{}{}", call_.spec(slot) ? output.name : "the result", output.dtype, expected);
}

void Check::MinRank(const Operand& operand, int rank) {
  if (operand.rank() < rank) Fail("{} has rank {}; expected at least {}", {operand.name, operand.rank(), rank});
}

Dims Check::Shape(const char* name, DimSpan shape) {
  Dims dims;
  if (shape.size() > kMaxRank) {
    Fail("{} has rank {}; expected at most {}", {name, shape.size(), kMaxRank});
  } else {
    for (const int64_t extent : shape) dims.push_back(extent);
  }
  return dims;
}

void Check::Broadcasts(const Operand& operand, const char* target_name, const Dims& target) {
  const int added = target.size() - operand.rank();
  bool fits = added >= 0;
  for (int axis = 0; fits && axis < operand.rank(); ++axis) {
    fits = operand.shape[axis] == 1 || operand.shape[axis] == target[added + axis];
  }
  if (fits) return;
  Fail(
      "{} has shape {}, which does not broadcast to {}, {}; expected each dimension, from the right, to be the same or "
      "1",
      {operand.name, operand.shape, target_name, target});
}

Dims Check::BroadcastShape(Operands operands) {
  Dims shape;
  const Operand* sources[kMaxRank] = {};  // of each dimension, from the right
  for (const Operand* operand : operands) {
    while (shape.size() < operand->rank()) shape.insert(0, 1);
    for (int back = 1; back <= operand->rank(); ++back) {
      const int64_t own = operand->shape[operand->rank() - back];
      int64_t& common = shape[shape.size() - back];
      const Operand*& source = sources[back - 1];
      if (common == 1) {
        common = own;
        source = operand;
      } else if (own != 1 && own != common) {
        Fail("{} has shape {} and {} has {}; expected each dimension, from the right, to be the same or 1",
             {source->name, source->shape, operand->name, operand->shape});
      }
    }
  }
  return shape;
}

DType Check::Promoted(Operands operands) {
  Promotion promotion;
  for (const Operand* operand : operands) {
    if (operand->present) promotion.Add(operand->dtype, operand->weakness);
  }
  return promotion.result();
}

void Check::WeakFits(const Operand& operand, DType dtype) {
  if (operand.weakness.FitsIn(dtype)) return;
  Fail("{} has a whole number that {} cannot hold; expected a smaller one, or a wider dtype", {operand.name, dtype});
}

void Check::KeepsComplex(const Operand& from, const Operand& to) {
  if (!ok() || !to.present || !IsComplex(from.dtype) || IsComplex(to.dtype)) return;
  const bool was_asked = result_attr_ >= 0 && &to == &executor_->operands_[first_output_];
  Fail(was_asked ? "{} is {}; expected a complex dtype, since {} is {}"
                 : "{} has dtype {}; expected a complex dtype, since {} is {}",
       {was_asked ? call_.op.attrs[result_attr_].name : to.name, to.dtype, from.name, from.dtype});
}

int Check::Axis(int64_t axis, int rank, const char* name) {
  if (axis < -rank || axis >= rank) {
    Fail(rank == 0 ? "{} is {}; expected none, for a tensor of rank 0" : "{} is {}; expected {} to {}",
         {name, axis, -rank, rank - 1});
  }
  return ok() ? static_cast<int>(axis < 0 ? axis + rank : axis) : 0;
}

void Check::Fail(const char* pattern, FormatArgs values, Code code) {
  if (ok()) status_ = {code, call_.op.name, pattern, values};
}

void Check::FailNull(const char* name) {
  if (status_.code() == Code::kNullArgument) return;
  const char* const absence = context_.infer_outputs ? "missing" : "null";  // only C passes pointers
  status_ = {Code::kNullArgument, call_.op.name, "{} is {}; expected a value", {name, absence}};
}

Planned Check::Finish(const Cut& cut, FunctionRef<PlanPtr()> make_plan) {
  const auto has_work = [](const Operand& operand) { return operand.is_output && !operand.empty(); };
  if (ok() && std::ranges::any_of(executor_->operands_, has_work)) {
    executor_->first_output_ = first_output_;
    executor_->cut_ = cut;
    status_ = executor_->CheckAddressable();
    PlanPtr plan = ok() ? make_plan() : nullptr;
    if (plan && plan->refusal() != nullptr) Fail(plan->refusal());
    if (ok()) status_ = executor_->Adopt(std::move(plan), addresses_.span());
  }
  if (!ok()) return {nullptr, status_};
  if (context_.log_level != LogLevel::kOff) Log();
  return {std::move(executor_), {}};
}

void Check::Log() const {
  Text plan;
  plan.Append("{}: ", {call_.op.name});
  for (const Operand& operand : executor_->operands_) {
    if (!operand.present) continue;
    plan.Append("{} {}{} strides {}, ", {operand.name, operand.dtype, operand.shape, operand.strides});
    if (operand.format != Format::kFractalNz) continue;
    Text warning;
    warning.Append("{}: warning: {} has format FRACTAL_NZ, which is ignored", {call_.op.name, operand.name});
    context_.log(warning.c_str());
  }
  plan.Append("path: {}, target: {}, workspace: {} bytes",
              {executor_->path(), SimdTarget(), executor_->workspace_size()});
  if (context_.log_level == LogLevel::kDebug) context_.log(plan.c_str());
}

}  // namespace laneops
