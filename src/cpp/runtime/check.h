// The one validation layer. The first failure sticks and later checks do nothing, so an operator reads as a list.
#pragma once

#include <cstdint>
#include <memory>

#include "core/function_ref.h"
#include "runtime/call.h"

namespace laneops {

// Input, Output and Absent number the operands in the order of the calls. After a failure they return an operand of
// rank 0: test ok() before indexing a shape whose rank is in doubt.
class Check {
 public:
  Check(const Context& context, const char* op);

  const Operand& Input(const Arg& arg, DTypeSet allowed);
  // Its dtype is the one that the caller asked for, else that of its spec, else `fallback`.
  const Operand& Output(const Arg& arg, const Dims& shape, DType fallback, DTypeSet allowed);
  // Stands for an optional tensor that takes no part.
  const Operand& Absent();

  void DTypeIn(const char* name, DType dtype, DTypeSet allowed);
  void MinRank(const Operand& operand, int rank);
  // Refuses a rank above kMaxRank.
  Dims Shape(const char* name, DimSpan shape);
  void Broadcasts(const Operand& operand, const char* target_name, const Dims& target);
  // Refuses to drop an imaginary part.
  void KeepsComplex(const Operand& from, const Operand& to);
  // Returns `axis` counted from the front, or 0 after a failure.
  int Axis(int64_t axis, int rank);

  // Refuses with "<op>: <pattern>", each "{}" replaced by the next value.
  void Fail(const char* pattern, ShownList values = {});
  // A missing argument outranks every other fault, as on CANN.
  void FailNull(const char* name);

  bool ok() const { return status_.ok(); }

  // Calls `make_plan` if all is well and some output has elements, and logs the result.
  Planned Finish(FunctionRef<PlanPtr()> make_plan);

 private:
  Operand& Next(const Arg& arg);
  void Describe(Operand& operand, const TensorSpec& spec);
  void Locate(Operand& operand, const TensorSpec& spec, int64_t count);
  void NoSelfOverlap(const Operand& operand);
  void Log() const;

  const Context& context_;
  const char* op_;
  std::unique_ptr<Executor> executor_;
  Addresses addresses_ = {};
  Operand placeholder_;
  Status status_;
};

}  // namespace laneops
