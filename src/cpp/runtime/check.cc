#include "runtime/check.h"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

#include "core/arithmetic.h"
#include "simd/target.h"

namespace laneops {

Check::Check(const Context& context, const char* op)
    : context_(context), op_(op), executor_(new (std::nothrow) Executor(op)) {
  if (!executor_) status_ = {Code::kOutOfMemory, op, "there is no memory left for the executor"};
}

Operand& Check::Next(const Arg& arg) {
  if (!ok()) return placeholder_;
  const int slot = executor_->operand_count_++;
  if (arg.spec != nullptr) addresses_[slot] = arg.spec->data;
  Operand& operand = executor_->operands_[slot];
  operand.name = arg.name;
  operand.present = true;
  return operand;
}

const Operand& Check::Input(const Arg& arg, DTypeSet allowed) {
  if (arg.spec == nullptr) FailNull(arg.name);
  Operand& operand = Next(arg);
  if (!ok()) return placeholder_;
  executor_->first_output_ = executor_->operand_count_;
  DTypeIn(arg.name, arg.spec->dtype, allowed);
  Describe(operand, *arg.spec);
  return ok() ? operand : placeholder_;
}

const Operand& Check::Output(const Arg& arg, const Dims& shape, DType fallback, DTypeSet allowed) {
  if (arg.spec == nullptr && !context_.infer_outputs) FailNull(arg.name);
  Operand& operand = Next(arg);
  if (!ok()) return placeholder_;
  operand.is_output = true;

  const TensorSpec inferred = {.dtype = arg.dtype.value_or(fallback), .shape = shape};
  const TensorSpec& spec = arg.spec != nullptr ? *arg.spec : inferred;
  DTypeIn(arg.name, arg.dtype.value_or(spec.dtype), allowed);
  if (arg.dtype && *arg.dtype != spec.dtype) {
    Fail("{} has dtype {}; expected {}, the dtype that was asked for", {arg.name, spec.dtype, *arg.dtype});
  }
  Describe(operand, spec);
  if (operand.shape != shape) Fail("{} has shape {}; expected {}", {arg.name, operand.shape, shape});
  if (spec.strides != nullptr) NoSelfOverlap(operand);
  return ok() ? operand : placeholder_;
}

const Operand& Check::Absent() {
  if (ok()) ++executor_->operand_count_;
  return placeholder_;
}

void Check::Describe(Operand& operand, const TensorSpec& spec) {
  operand.shape = Shape(operand.name, spec.shape);
  if (!ok()) return;
  operand.dtype = spec.dtype;
  operand.format = spec.format;

  // A 0 does not excuse the other dimensions: their products are still strides and loop counts.
  Checked count = 1;
  bool empty = false;
  operand.strides = operand.shape;
  for (int axis = operand.rank() - 1; axis >= 0; --axis) {
    const int64_t extent = operand.shape[axis];
    if (extent < 0) return Fail("{} has shape {}; expected no negative dimension", {operand.name, spec.shape});
    empty |= extent == 0;
    if (extent <= 1) {
      operand.strides[axis] = 0;
      continue;
    }
    operand.strides[axis] = spec.strides != nullptr ? spec.strides[axis] : count.value();
    count *= extent;
  }
  if ((count * static_cast<int64_t>(SizeOf(spec.dtype))).overflowed()) {
    return Fail("{} has shape {}, whose size overflows int64; expected a smaller one", {operand.name, spec.shape});
  }
  if (empty) return std::fill(operand.strides.begin(), operand.strides.end(), 0);
  Locate(operand, spec, count.value());
}

void Check::Locate(Operand& operand, const TensorSpec& spec, int64_t count) {
  Checked first = spec.offset;
  Checked last = spec.offset;
  if (spec.strides == nullptr) {
    last += count - 1;
  } else {
    for (int axis = 0; axis < operand.rank(); ++axis) {
      const int64_t stride = operand.strides[axis];
      (stride < 0 ? first : last) += Checked(stride) * (operand.shape[axis] - 1);
    }
  }
  const auto size = static_cast<int64_t>(SizeOf(operand.dtype));
  const Checked first_byte = first * size;
  const Checked end_byte = (last + 1) * size;
  if ((end_byte + first_byte * -1).overflowed()) {
    return Fail("{} has strides {} and offset {}, whose reach overflows int64; expected smaller ones",
                {operand.name, operand.strides, spec.offset});
  }
  if (spec.storage != TensorSpec::kUnknownStorage && (first.value() < 0 || last.value() >= spec.storage)) {
    return Fail("{} of shape {} reaches from element {} to {}; expected it to stay inside its storage of {} elements",
                {operand.name, operand.shape, first.value(), last.value(), spec.storage});
  }
  operand.origin_byte = spec.offset * size;
  operand.first_byte = first_byte.value();
  operand.end_byte = end_byte.value();
}

void Check::NoSelfOverlap(const Operand& operand) {
  if (!ok() || operand.empty()) return;
  for (int axis = 0; axis < operand.rank(); ++axis) {
    if (operand.shape[axis] == 1) continue;
    const int64_t stride = std::abs(operand.strides[axis]);
    int64_t inner_span = 0;
    for (int other = 0; other < operand.rank(); ++other) {
      const int64_t other_stride = std::abs(operand.strides[other]);
      if (other != axis && other_stride <= stride) inner_span += other_stride * (operand.shape[other] - 1);
    }
    if (stride <= inner_span) {
      return Fail(
          "{} of shape {} and strides {} overlaps itself; expected each stride to exceed the span of the smaller",
          {operand.name, operand.shape, operand.strides});
    }
  }
}

void Check::DTypeIn(const char* name, DType dtype, DTypeSet allowed) {
  if (allowed.Has(dtype)) return;
  const bool on_chip = context_.profile != &GenericProfile();
  Fail(on_chip ? "{} has dtype {}; expected {} on {}" : "{} has dtype {}; expected {}",
       {name, dtype, allowed, context_.profile->name});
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

void Check::KeepsComplex(const Operand& from, const Operand& to) {
  if (!IsComplex(from.dtype) || IsComplex(to.dtype)) return;
  Fail("{} has dtype {}; expected a complex dtype, since {} is {}", {to.name, to.dtype, from.name, from.dtype});
}

int Check::Axis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    Fail(rank == 0 ? "axis is {}; expected none, for a tensor of rank 0" : "axis is {}; expected {} to {}",
         {axis, -rank, rank - 1});
  }
  return ok() ? static_cast<int>(axis < 0 ? axis + rank : axis) : 0;
}

void Check::Fail(const char* pattern, ShownList values) {
  if (ok()) status_ = {Code::kInvalidArgument, op_, pattern, values};
}

void Check::FailNull(const char* name) {
  if (status_.code() == Code::kNullArgument) return;
  status_ = {Code::kNullArgument, op_, "{} is null; expected a value", {name}};
}

Planned Check::Finish(FunctionRef<PlanPtr()> make_plan) {
  const auto has_work = [](const Operand& operand) { return operand.is_output && !operand.empty(); };
  if (ok() && std::ranges::any_of(executor_->operands_, has_work)) {
    status_ = executor_->CheckAddressable();
    if (ok()) status_ = executor_->Adopt(make_plan(), addresses_);
  }
  if (!ok()) return {nullptr, status_};
  if (context_.log_level != LogLevel::kOff) Log();
  return {std::move(executor_), {}};
}

void Check::Log() const {
  Text plan;
  plan.Append("{}: ", {op_});
  for (const Operand& operand : executor_->operands_) {
    if (!operand.present) continue;
    plan.Append("{} {}{} strides {}, ", {operand.name, operand.dtype, operand.shape, operand.strides});
    if (operand.format != Format::kFractalNz) continue;
    Text warning;
    warning.Append("{}: warning: {} has format FRACTAL_NZ, which is ignored", {op_, operand.name});
    context_.log(warning.c_str());
  }
  plan.Append("path: {}, target: {}, workspace: {} bytes",
              {executor_->path(), SimdTarget(), executor_->workspace_size()});
  if (context_.log_level == LogLevel::kDebug) context_.log(plan.c_str());
}

}  // namespace laneops
