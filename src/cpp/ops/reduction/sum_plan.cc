#include "ops/reduction/sum_plan.h"

#include <cstdint>

#include "loops/reduce/reduction.h"
#include "ops/reduction/reduced_axes.h"
#include "ops/reduction/sum_kernels.h"

namespace laneops {
namespace {

// The state is a sum in two words. Sums are plain, and so fast, until one overflows: its group is then summed again,
// scaled down.
class FloatSumPlan final : public Reduction {
 public:
  FloatSumPlan(const Nest& nest, const Steps& reading, const Steps& writing, bool averages, int threads)
      : Reduction(nest, reading,
                  {.repeat = averages ? Repeat::kIgnored : Repeat::kMultiplied,
                   .planes = 3,
                   .widest_output = writing.widest()},
                  threads),
        kernels_(SumKernels::Of(reading.output())),
        divisor_(averages ? static_cast<double>(length()) : 1),
        output_(ResultPipeline(1, writing)) {}

 private:
  void Reduce(const Group& group) const override {
    const FoldState sums = group.state(0);
    const auto sum_with = [&](auto kernel) {
      group.Fold(kernels_.sums, sums,
                 [&](const Block& block, const FoldState& state) { kernel(block.data, block.shape, state[0]); });
    };
    std::byte* const results = group.plane(2);
    const auto factor = static_cast<double>(repeats());
    sum_with(kernels_.sum);
    if (!kernels_.divide(sums[0], group.count(), divisor_, factor, results) && kernels_.sum_scaled != nullptr) {
      sum_with(kernels_.sum_scaled);
      kernels_.divide_scaled(sums[0], group.count(), divisor_, factor, results);
    }
    group.Write(output_, 1, results);
  }

  const SumKernels::OfType& kernels_;
  double divisor_;
  Pipeline output_;
};

// Wraps at 64 bits. Narrow integers are converted, and so come in tiles whose sums fit 32.
class IntegerSumPlan final : public Reduction {
 public:
  IntegerSumPlan(const Nest& nest, const Steps& reading, const Steps& writing, int threads)
      : Reduction(nest, reading, {.repeat = Repeat::kMultiplied, .planes = 2, .widest_output = writing.widest()},
                  threads),
        sum_(reading.output() == kInt32 ? SumKernels::Get().sum_int32 : SumKernels::Get().sum_int64),
        output_(ResultPipeline(1, writing)) {}

 private:
  static_assert(MostBufferedElements(Passes::kOne) * UINT16_MAX <= INT32_MAX);

  void Reduce(const Group& group) const override {
    group.Fold(SumKernels::Get().integer_sums, group.state(0),
               [&](const Block& block, const FoldState& state) { sum_(block.data, block.shape, state[0]); });
    if (repeats() != 1) {
      for (uint64_t& sum : std::span(reinterpret_cast<uint64_t*>(group.plane(0)), group.count())) sum *= repeats();
    }
    group.Write(output_, 1, group.plane(0));
  }

  FoldKernel sum_;
  Pipeline output_;
};

PlanPtr PlanFloatSum(const View& x, DType terms, const View& out, bool averages, int threads) {
  const DType compute = ComputeDType(false, RealOf(terms) == kFloat64 || RealOf(out.dtype) == kFloat64);
  // The two parts of complex numbers are summed apart.
  const bool pairs = IsComplex(x.dtype) && IsComplex(terms);
  const DType input = pairs ? RealOf(x.dtype) : x.dtype;
  const DType result = pairs ? RealOf(out.dtype) : out.dtype;
  const Nest nest = NestOf(x, out, pairs, BitsOf(result) / 8);
  const DType summed = compute == kFloat32 && kHalves.Has(terms) ? terms : compute;
  return MakePlan<FloatSumPlan>(nest, Steps(input).CastTo(RealOf(terms)).CastTo(summed), Steps(compute).CastTo(result),
                                averages, threads);
}

}  // namespace

PlanPtr PlanMeanOver(const View& x, const View& out, int threads) {
  return PlanFloatSum(x, x.dtype, out, true, threads);
}

PlanPtr PlanSumOver(const View& x, DType terms, const View& out, int threads) {
  const bool may_wrap = SizeOf(terms) == sizeof(int64_t);
  if (KindOf(may_wrap ? out.dtype : terms) >= Kind::kFloat) return PlanFloatSum(x, terms, out, false, threads);
  const Steps reading = Steps(x.dtype).CastTo(terms).CastTo(SizeOf(terms) < sizeof(int32_t) ? kInt32 : kInt64);
  return MakePlan<IntegerSumPlan>(NestOf(x, out), reading, Steps(kInt64).CastTo(out.dtype), threads);
}

}  // namespace laneops
