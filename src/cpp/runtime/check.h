// The one validation layer. The first failure sticks and later checks do nothing, so an operator reads as a list.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>

#include "core/function_ref.h"
#include "runtime/call.h"
#include "runtime/cut.h"

namespace laneops {

// Input, Output and Absent each take the call's next tensor. After a failure they return an operand of rank 0: test
// ok() before indexing a shape whose rank is in doubt. An optional tensor that the caller left out is not `present`.
class Check {
 public:
  using Operands = std::initializer_list<const Operand*>;

  // Checks the attributes against their definitions.
  Check(const Context& context, const Call& call);

  // `allowed` narrows the dtypes of the definition.
  const Operand& Input(DTypeSet allowed = kAllDTypes);
  // Its dtype is the one that the caller asked for, else that of its spec, else `fallback`.
  const Operand& Output(const Dims& shape, DType fallback, DTypeSet allowed = kAllDTypes);
  // For a tensor that takes no part in this call. Refuses one that was given.
  const Operand& Absent();
  // The shape of the next tensor, or `fallback` if the caller gave none.
  Dims NextShape(const Dims& fallback);
  // The operands taken so far.
  std::span<const Operand> operands() const;

  void DTypeIn(const char* name, DType dtype, DTypeSet allowed);
  void MinRank(const Operand& operand, int rank);
  // Refuses a rank above kMaxRank.
  Dims Shape(const char* name, DimSpan shape);
  void Broadcasts(const Operand& operand, const char* target_name, const Dims& target);
  // The shape that the operands broadcast to.
  Dims BroadcastShape(Operands operands);
  // Their promoted dtype. Those that are not present take no part.
  static DType Promoted(Operands operands);
  // Refuses a weak operand with a whole number that `dtype` cannot hold.
  void WeakFits(const Operand& operand, DType dtype);
  // Refuses to drop an imaginary part.
  void KeepsComplex(const Operand& from, const Operand& to);
  // Returns `axis` counted from the front, or 0 after a failure.
  int Axis(int64_t axis, int rank, const char* name = "axis");

  // Refuses with "<op>: <pattern>", each "{}" replaced by the next value.
  void Fail(const char* pattern, FormatArgs values = {}, Code code = Code::kInvalidArgument);
  // A missing argument outranks every other fault, as on CANN.
  void FailNull(const char* name);

  bool ok() const { return status_.ok(); }
  const Context& context() const { return context_; }
  int threads() const { return context_.threads; }
  Chip chip() const { return context_.chip; }
  bool on_chip() const { return context_.chip != kGeneric; }
  // What a message calls an output's dtype: the attribute that asked for it, or else the tensor.
  void FailResultDType(const Operand& output, DTypeSet expected);

  // Calls `make_plan` if all is well and some output has elements, and logs the result. `make_plan` may still Fail.
  Planned Finish(const Cut& cut, FunctionRef<PlanPtr()> make_plan);

 private:
  // The next slot's operand, or the placeholder after a failure.
  Operand& Take();
  const char* NameAt(int slot) const;
  DTypeSet DTypesAt(int slot) const;
  void Attributes();
  void Describe(Operand& operand, const TensorSpec& spec, const TensorParam& param);
  void FailDType(const char* pattern, const char* name, DType dtype, DTypeSet expected);
  void Log() const;

  const Context& context_;
  const Call& call_;
  std::unique_ptr<Executor> executor_;
  HeapArray<void*, kMaxOperands> addresses_;
  int next_slot_ = 0;
  int first_output_ = -1;
  int result_attr_ = -1;  // the attribute, if the call has it, that names the first output's dtype
  Operand placeholder_;
  Status status_;
};

}  // namespace laneops
