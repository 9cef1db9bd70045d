#include "ops/reduction/mean_plan.h"

#include "loops/reduce/reduction.h"

namespace laneops {
namespace {

// The state is a sum in two words. Sums are plain, and so fast, until one overflows: its group is then summed again,
// scaled down.
class MeanPlan final : public Reduction {
 public:
  MeanPlan(const Nest& nest, const Steps& reading, const Steps& writing, int threads)
      : Reduction(nest, reading, writing.widest(), threads), output_(OutputPipeline(1, writing)) {}

 private:
  static constexpr int kScaledPass = 1;

  void Fold(const std::byte* in, const FoldBlock& block, State state, int pass) const override {
    (pass == kScaledPass ? kernels().sum_scaled : kernels().sum)(in, block, state[0]);
  }

  void Merge(State partial, size_t count, State total) const override {
    kernels().add_sums(partial[0], count, total[0], total[1]);
  }

  void Finish(const Site& site, State total) const override {
    std::byte* const means = site.partial[1];  // which neither Fold nor Merge touches
    const auto divisor = static_cast<double>(length());
    if (!kernels().divide(total[0], site.count, divisor, means)) {
      FoldAgain(site, total, kScaledPass);
      kernels().divide_scaled(total[0], site.count, divisor, means);
    }
    Write(output_, 1, site, means);
  }

  Pipeline output_;
};

}  // namespace

PlanPtr PlanMeanOver(const View& x, const View& out, int threads) {
  const DType compute = ComputeDType(false, RealOf(x.dtype) == kFloat64 || RealOf(out.dtype) == kFloat64);
  Nest nest({&x, &out}, 0);
  DType result = out.dtype;
  if (IsComplex(x.dtype)) {
    // The two parts are averaged apart, as one more axis.
    result = RealOf(out.dtype);
    const auto part_size = [](DType dtype) { return static_cast<int64_t>(SizeOf(dtype) / 2); };
    nest.axes.insert(0, {.extent = 2, .tile = 1, .strides = {part_size(x.dtype), part_size(out.dtype)}});
    nest.FollowMemoryOf(0);
  }
  return MakePlan<MeanPlan>(nest, Steps(RealOf(x.dtype)).CastTo(compute), Steps(compute).CastTo(result), threads);
}

}  // namespace laneops
