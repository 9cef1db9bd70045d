#include "ops/reduction/mean_plan.h"

#include "loops/reduce/reduction.h"
#include "ops/reduction/sum_kernels.h"

namespace laneops {
namespace {

// The state is a sum in two words. Sums are plain, and so fast, until one overflows: its group is then summed again,
// scaled down.
class MeanPlan final : public Reduction {
 public:
  MeanPlan(const Nest& nest, const Steps& reading, const Steps& writing, int threads)
      : Reduction(nest, reading, {.repeat = Repeat::kIgnored, .planes = 3, .widest_output = writing.widest()}, threads),
        kernels_(reading.output() == kFloat64 ? SumKernels::Get().float64 : SumKernels::Get().float32),
        output_(ResultPipeline(1, writing)) {}

 private:
  void Reduce(const Group& group) const override {
    const FoldState sums = group.state(0);
    const auto sum_with = [&](auto kernel) {
      group.Fold(kernels_.sums, sums,
                 [&](const Block& block, const FoldState& state) { kernel(block.data, block.shape, state[0]); });
    };
    std::byte* const means = group.plane(2);
    const auto divisor = static_cast<double>(length());
    sum_with(kernels_.sum);
    if (!kernels_.divide(sums[0], group.count(), divisor, means)) {
      sum_with(kernels_.sum_scaled);
      kernels_.divide_scaled(sums[0], group.count(), divisor, means);
    }
    group.Write(output_, 1, means);
  }

  const SumKernels::OfType& kernels_;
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
