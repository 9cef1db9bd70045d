// The Euclidean norm, and for C the other p-norms.
#include <cmath>
#include <cstring>

#include "loops/reduce/reduction.h"
#include "loops/rows/spread_kernels.h"
#include "loops/scalar_cast.h"
#include "ops/reduction/extreme_kernels.h"
#include "ops/reduction/family.h"
#include "ops/reduction/moment_plans.h"
#include "ops/reduction/p_norm_kernels.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/sum_kernels.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis, kKeepDims, kP };

// The elements are raised in units of the magnitude that dominates, so that no power overflows.
class PNormPlan final : public Reduction {
 public:
  PNormPlan(const Nest& nest, const Steps& reading, const Steps& writing, double p, int threads)
      : Reduction(nest, reading,
                  {.repeat = Repeat::kMultiplied,
                   .passes = Passes::kSeveral,
                   .planes = 4,
                   .spare_buffers = 1,
                   .widest_output = writing.widest()},
                  threads),
        compute_(reading.output()),
        p_(p),
        output_(ResultPipeline(1, writing)) {}

 private:
  void Reduce(const Group& group) const override {
    const size_t count = group.count();
    std::byte* const units = group.plane(0);
    std::byte* const norms = group.plane(2);
    if (length() == 0) {
      std::memset(norms, 0, count * SizeOf(compute_));
      return group.Write(output_, 1, norms);
    }
    const PNormKernels::OfType& kernels = PNormKernels::Of(compute_);
    const bool has_units = p_ != 0 && p_ != 1;
    if (has_units) {
      FindDominant(group);
    } else {
      std::memset(units, 0, count * SizeOf(compute_));
    }
    if (std::isinf(p_)) return group.Write(output_, 1, units);
    kernels.make_divisors(units, count);

    const SumKernels::OfType& sums = SumKernels::Of(compute_);
    const SpreadKernels::OfType& spread = SpreadKernels::Of(compute_);
    group.Fold(sums.sums, group.state(2), [&](const Block& block, const FoldState& state) {
      (has_units ? spread.divide : spread.multiply)(block.data, block.shape, units, nullptr, block.spare(0));
      kernels.raise(block.spare(0), block.shape.elements(), p_);
      sums.sum(block.spare(0), block.shape.Dense(), state[0]);
    });
    sums.divide(norms, count, 1, static_cast<double>(repeats()), norms);
    if (has_units) {
      kernels.raise(norms, count, 1 / p_);
      spread.multiply(norms, {FoldBlock::Layout::kColumns, 1, 1, count, 0, 0}, units, nullptr, norms);
    }
    group.Write(output_, 1, norms);
  }

  // Leaves the largest magnitudes in plane 0, or for a negative p the smallest.
  void FindDominant(const Group& group) const {
    const ExtremeKernels::OfWidth& extremes = ExtremeKernels::Of(compute_);
    const KeyOrder order = KeyOrder::Of(compute_, p_ > 0).OfMagnitudes();
    group.Fold(extremes.keys, group.state(0), [&](const Block& block, const FoldState& state) {
      extremes.top_keys(block.data, block.shape, order, state[0]);
    });
    extremes.keys_to_values(group.plane(0), group.count(), order);
  }

  DType compute_;
  double p_;
  Pipeline output_;
};

Planned PlanNorm(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes(check, x, call.attr(kAxis).integers(), call.attr(kKeepDims).flag());
  const Operand& out = axes.Output(check, RealOf(FloatingResultOf(x.dtype)));
  return check.Finish(axes.RoundingCut(check), [&] { return PlanNormOver(x, axes.Spread(out), check.threads()); });
}

Planned PlanPNorm(Check& check, const Call& call) {
  const Scalar& given = call.attr(kP).scalar();
  check.DTypeIn("p", given.dtype, kRealDTypes);
  const double p = check.ok() ? CastScalar(given, kFloat32).As<float>() : 2;
  if (p == 2) return PlanNorm(check, call);
  if (std::isnan(p)) check.Fail("p is NaN; expected a number or an infinity");

  const Operand& x = check.Input(kRealDTypes);
  const ReducedAxes axes(check, x, call.attr(kAxis).integers(), call.attr(kKeepDims).flag());
  const Operand& out = axes.Output(check, FloatingResultOf(x.dtype));
  return check.Finish(axes.RoundingCut(check), [&] {
    const DType compute = AccurateDTypeFor(x.dtype, out.dtype);
    return MakePlan<PNormPlan>(NestOf(x, axes.Spread(out)), Steps(x.dtype).CastTo(compute),
                               Steps(compute).CastTo(out.dtype), p, check.threads());
  });
}

constexpr DTypeSet kOnChips = cann::kFloats | DTypeSet{kBFloat16};
constexpr TensorParam kTensors[] = {In("x", {kPlainDTypes, kOnChips}), Out("out", {kRealResults, kOnChips})};
constexpr AttrParam kAttrs[] = {attr::Integers("axis"), attr::Flag("keepDims"), attr::ResultDType()};
constexpr AttrParam kPAttrs[] = {attr::Integers("axis"), attr::Flag("keepDims"), attr::AnyScalar("p").Required()};

}  // namespace

constinit const OpDef kNorm = {"norm", kTensors, kAttrs, PlanNorm};
constinit const OpDef kPNorm = {"norm", kTensors, kPAttrs, PlanPNorm};

}  // namespace laneops
