#include "ops/reduction/moment_plans.h"

#include <cmath>
#include <optional>

#include "loops/reduce/reduction.h"
#include "ops/reduction/moments.h"
#include "ops/reduction/reduced_axes.h"

namespace laneops {
namespace {

struct Quotient {
  double addend;
  double divisor;
};

// Gives variances if there is a `variance`, and else norms.
class MomentPlan final : public Reduction {
 public:
  MomentPlan(const Nest& nest, const Steps& reading, const Steps& writing, std::optional<Quotient> variance,
             int threads)
      : Reduction(nest, reading,
                  {.repeat = Repeat::kMultiplied,
                   .passes = Passes::kSeveral,
                   .planes = Moments::kPlanes,
                   .spare_buffers = Moments::kSpareBuffers,
                   .widest_output = writing.widest()},
                  threads),
        method_(reading.output(), length(), variance.has_value()),
        variance_(variance),
        output_(ResultPipeline(1, writing)) {}

 private:
  void Reduce(const Group& group) const override {
    const Moments moments(method_, group);
    std::byte* const results = moments.free_planes()[0];
    const auto times = static_cast<double>(repeats());
    if (variance_) {
      method_.kernels.variances(moments.rows(), variance_->addend, variance_->divisor / times, results);
    } else {
      method_.kernels.norms(moments.rows(), std::sqrt(times), results);
    }
    group.Write(output_, 1, results);
  }

  MomentMethod method_;
  std::optional<Quotient> variance_;
  Pipeline output_;
};

PlanPtr PlanMoments(const View& x, const View& out, std::optional<Quotient> variance, int threads) {
  const Nest nest = NestOf(x, out, IsComplex(x.dtype));
  const DType part = RealOf(x.dtype);
  const DType compute = AccurateDTypeFor(x.dtype, out.dtype);
  return MakePlan<MomentPlan>(nest, Steps(part).CastTo(compute), Steps(compute).CastTo(out.dtype), variance, threads);
}

}  // namespace

PlanPtr PlanNormOver(const View& x, const View& out, int threads) { return PlanMoments(x, out, {}, threads); }

PlanPtr PlanVarianceOver(const View& x, const View& out, double addend, double divisor, int threads) {
  return PlanMoments(x, out, Quotient{addend, divisor}, threads);
}

}  // namespace laneops
