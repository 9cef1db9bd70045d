#include "ops/elementwise/cann/binary_rules.h"

#include <algorithm>
#include <cmath>
#include <complex>

#include "loops/scalar_cast.h"
#include "ops/elementwise/cann/option_kernels.h"
#include "ops/elementwise/cann/promotion_rules.h"

namespace laneops::cann {
namespace {

std::complex<double> ValueOf(const Scalar& scalar) {
  return CastScalar(scalar, kComplex128).As<std::complex<double>>();
}

// The operands of a call, and the dtype that CANN computes it in.
class Arithmetic : public Combination {
 public:
  Arithmetic(Check& check, const Call& call) : Combination(check, call), check_(check) {
    for (const Operand* value : values()) {
      if (value->weakness.is_weak) scalar_ = value;
      if (!value->weakness.is_weak && tensor_ != nullptr) CheckPromotable(check, *tensor_, *value);
      if (!value->weakness.is_weak) tensor_ = value;
    }
  }

  bool has_scalar() const { return scalar_ != nullptr; }

  // Takes the output, which must pass CanCast if `checks_cast`.
  Evaluation Evaluate(DType work, bool checks_cast = true) {
    out_ = Output(checks_cast ? work : kBool).dtype;
    // A float64 scalar beside integers keeps its digits for an output that can hold them.
    const bool is_raised = check_.ok() && has_scalar() && KindOf(tensor_->dtype) < Kind::kFloat;
    if (is_raised && RealOf(scalar_->dtype) == kFloat64 && RealOf(out_) == kFloat64) work = Promote(work, kFloat64);
    return {.work = work, .rounds_to_work = true};
  }

  DType out() const { return out_; }

 private:
  Check& check_;
  const Operand* tensor_ = nullptr;
  const Operand* scalar_ = nullptr;
  DType out_ = kBool;
};

// As on DAV_3510, a half type does not round a scalar term or factor.
DType KeepingScalar(const Arithmetic& arithmetic) {
  return arithmetic.has_scalar() && kHalves.Has(arithmetic.promoted()) ? kFloat32 : arithmetic.promoted();
}

void UseWideIntegers(Evaluation& evaluation) {
  if (KindOf(evaluation.work) > Kind::kInteger) return;
  evaluation.compute = evaluation.work == kUint64 ? kUint64 : Promote(evaluation.work, kInt32);
}

void CheckExponent(Check& check, const Scalar& exponent, DType work) {
  const std::complex<double> value = ValueOf(exponent);
  const auto overflows = [&](double part) { return std::isfinite(part) && std::abs(part) > LargestOf(work); };
  if (overflows(value.real()) || overflows(value.imag()) || (KindOf(work) == Kind::kInteger && value.real() < 0)) {
    check.Fail("exponent is out of range; expected on {} one that {} holds, and no negative power of an integer",
               {NameOf(check.chip()), work});
  }
}

}  // namespace

Planned PlanPromoted(Check& check, const Call& call) {
  using enum BinaryFunction::Result;
  Arithmetic arithmetic(check, call);
  const BinaryFunction::Result result = arithmetic.function().result;
  Evaluation evaluation = arithmetic.Evaluate(arithmetic.promoted(), result == kPromoted);
  if (check.ok() && result == kTruth) evaluation.work = arithmetic.ExactForComparison();
  return arithmetic.Finish(evaluation);
}

Planned PlanWithAlpha(Check& check, const Call& call) {
  Arithmetic arithmetic(check, call);
  Evaluation evaluation = arithmetic.Evaluate(KeepingScalar(arithmetic));
  const Scalar& alpha = call.attr(0).scalar();
  check.DTypeIn("alpha", alpha.dtype, kPlainDTypes);
  if (!CanCast(alpha.dtype, evaluation.work == kBool ? kInt64 : evaluation.work)) {
    check.Fail("alpha has dtype {}; expected none of a higher kind than {}, the operands' dtype",
               {alpha.dtype, arithmetic.promoted()});
  }
  if (check.ok() && ValueOf(alpha) != 1.0) {
    const BinaryOptionKernels& kernels = BinaryOptionKernels::Get();
    evaluation.kernel = arithmetic.function().kernel == &BinaryKernels::add ? kernels.add_scaled : kernels.sub_scaled;
    evaluation.last_input = CastScalar(alpha, kHalves.Has(evaluation.work) ? kFloat32 : evaluation.work);
  }
  return arithmetic.Finish(evaluation);
}

Planned PlanMul(Check& check, const Call& call) {
  Arithmetic arithmetic(check, call);
  const bool checks_cast = check.on_chip() && arithmetic.has_scalar() == (check.chip() == kDav3510);
  return arithmetic.Finish(arithmetic.Evaluate(KeepingScalar(arithmetic), checks_cast));
}

Planned PlanDiv(Check& check, const Call& call) {
  enum { kTrueDivision, kTowardsZero };
  Arithmetic arithmetic(check, call);
  const DType promoted = arithmetic.promoted();
  const int64_t mode = call.attr(0).integer(kTrueDivision);
  if (mode == kTrueDivision) {
    if (KindOf(promoted) >= Kind::kFloat) return arithmetic.Finish(arithmetic.Evaluate(promoted));
    return arithmetic.Finish(arithmetic.Evaluate(kFloat32, check.chip() == kDav3510));
  }
  if (IsComplex(promoted)) check.Fail("mode is {}; expected 0, since the operands are {}", {mode, promoted});
  Evaluation evaluation = arithmetic.Evaluate(promoted);
  evaluation.kernel =
      mode == kTowardsZero ? BinaryOptionKernels::Get().div_towards_zero : BinaryOptionKernels::Get().div_down;
  UseWideIntegers(evaluation);
  return arithmetic.Finish(evaluation);
}

Planned PlanPow(Check& check, const Call& call) {
  Arithmetic arithmetic(check, call);
  Evaluation evaluation = arithmetic.Evaluate(arithmetic.promoted());
  if (evaluation.work == kBool) check.Fail("self and exponent are both bool; expected at least one number");
  if (check.ok() && check.chip() == kDav3510 && call.attr(0).present()) {
    CheckExponent(check, call.attr(0).scalar(), evaluation.work);
  }
  if (KindOf(evaluation.work) != Kind::kFloat) evaluation.kernel = BinaryOptionKernels::Get().pow;
  if (IsComplex(evaluation.work)) evaluation.compute = kComplex128;
  UseWideIntegers(evaluation);
  return arithmetic.Finish(evaluation);
}

// Before DAV_3510, scalar bounds take the dtype of the output, whatever their own.
Planned PlanClamp(Check& check, const Call& call) {
  Arithmetic arithmetic(check, call);
  Evaluation evaluation =
      arithmetic.Evaluate(arithmetic.promoted(), !arithmetic.has_scalar() || check.chip() == kDav3510);
  if (!CanCast(evaluation.work, arithmetic.out())) evaluation.work = arithmetic.out();
  return arithmetic.Finish(evaluation);
}

}  // namespace laneops::cann
