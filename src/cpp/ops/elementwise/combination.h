// What the functions of several tensors have in common: their inputs broadcast, and meet in one dtype.
#pragma once

#include <optional>

#include "core/inline_vector.h"
#include "core/scalar.h"
#include "ops/elementwise/binary_kernels.h"
#include "runtime/check.h"

namespace laneops {

// The data of such an operator's definition.
struct BinaryFunction {
  enum class Result : uint8_t {
    kPromoted,
    kFloating,  // as sqrt gives
    kTruth,
    kChosen,  // one of the last two inputs, as the first says
  };

  Result result;
  BinaryKernels::KernelFor BinaryKernels::* kernel;
  bool is_mirrored = false;  // whether the kernel takes the inputs in reverse
};

// How the values get from the inputs to the output.
struct Evaluation {
  // They meet in this dtype. Weak ones are rounded to it; halves are then computed in float32, and bool in uint8.
  DType work;
  // Whether results are rounded to `work` even if the output is wider.
  bool rounds_to_work = false;
  // Replaces the function's own kernel. It may compute in another dtype, and take one more input.
  BinaryKernels::KernelFor kernel = nullptr;
  std::optional<DType> compute;
  std::optional<Scalar> last_input;
};

class Combination {
 public:
  // Takes the inputs from `check`.
  Combination(Check& check, const Call& call);

  const BinaryFunction& function() const { return call_.data<BinaryFunction>(); }
  // The inputs that are present, apart from a condition.
  std::span<const Operand* const> values() const { return values_; }
  DType promoted() const { return promoted_; }
  // The dtype of the result, unless the caller names another.
  DType natural_result() const;

  // Takes the output, whose dtype must be of the kind of `least` or a higher one.
  const Operand& Output(DType least);
  // The dtype that is at least as wide as the promoted one and as `out`.
  DType WideEnoughFor(DType out) const;
  // The dtype in which an integer compares exactly with weak numbers.
  DType ExactForComparison() const;

  Planned Finish(const Evaluation& evaluation);

 private:
  PlanPtr MakePlan(const Evaluation& evaluation) const;
  MapKernel KernelFor(DType dtype) const;

  Check& check_;
  const Call& call_;
  InlineVector<const Operand*, 3> values_;
  DType promoted_;
  Dims shape_;
};

}  // namespace laneops
