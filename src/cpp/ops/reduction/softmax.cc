#include "loops/rows/row_function.h"
#include "loops/rows/spread_kernels.h"
#include "ops/reduction/extreme_kernels.h"
#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/softmax_kernels.h"
#include "ops/reduction/sum_kernels.h"
#include "runtime/check.h"

namespace laneops {
namespace {

// Three passes: the maxima, the sums of the exponentials, and their quotients.
class SoftmaxPlan final : public RowFunction {
 public:
  SoftmaxPlan(const Rows& rows, int threads)
      : RowFunction(rows, 4, 1, 0, threads),
        kernels_(SoftmaxKernels::Of(rows.compute)),
        extremes_(ExtremeKernels::Of(rows.compute)),
        sums_(SumKernels::Of(rows.compute)),
        spread_(SpreadKernels::Of(rows.compute)),
        order_(KeyOrder::Of(rows.compute, true)) {}

 private:
  void Reduce(const Group& group) const override {
    std::byte* const shifts = group.plane(0);
    group.Fold(extremes_.keys, group.state(0), [&](const Block& block, const FoldState& state) {
      extremes_.top_keys(block.data, block.shape, order_, state[0]);
    });
    extremes_.keys_to_values(shifts, group.count(), order_.Negated());

    const auto powers_of = [&](const Block& block) {
      return block.kept != nullptr ? block.kept : TargetOf(group, block);
    };
    const auto exponentiate = [&](const Block& block) {
      std::byte* const target = powers_of(block);
      spread_.add(block.data, block.shape, shifts, nullptr, block.spare(0));
      kernels_.exp_of_non_positive(block.spare(0), target, block.shape.elements());
      return target;
    };
    std::byte* const factors = group.plane(2);
    group.Fold(sums_.sums, group.state(2), [&](const Block& block, const FoldState& state) {
      sums_.sum(exponentiate(block), block.shape.Dense(), state[0]);
    });
    kernels_.reciprocal(factors, group.count());

    const bool are_kept = writes_directly() || group.has_one_block();
    group.ForEachBlock([&](const Block& block) {
      const std::byte* const powers = are_kept || block.kept != nullptr ? powers_of(block) : exponentiate(block);
      spread_.multiply(powers, block.shape.Dense(), factors, nullptr, TargetOf(group, block));
      Emit(group, block);
    });
  }

  const SoftmaxKernels::OfType& kernels_;
  const ExtremeKernels::OfWidth& extremes_;
  const SumKernels::OfType& sums_;
  const SpreadKernels::OfType& spread_;
  KeyOrder order_;
};

Planned PlanSoftmax(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes = ReducedAxes::One(check, x, call.attr(0).integer(-1));
  const Operand& out = check.Output(x.shape, FloatingResultOf(x.dtype));
  return check.Finish(axes.RoundingCut(check), [&] {
    return MakePlan<SoftmaxPlan>(RowFunction::Rows{{&x, &out}, axes.set(), AccurateDTypeFor(x.dtype, out.dtype), 1},
                                 check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("x", ChipDTypes(kRealDTypes, cann::kFloatsAndDouble).PlusBFloat16()),
                                    Out("out", ChipDTypes(kRealResults, cann::kFloatsAndDouble).PlusBFloat16())};
constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::ResultDType()};

}  // namespace

constinit const OpDef kSoftmax = {"softmax", kTensors, kAttrs, PlanSoftmax};

}  // namespace laneops
