#include "ops/quantization/calibration_plan.h"

#include <algorithm>
#include <cstring>

#include "core/arithmetic.h"
#include "loops/reduce/reduction.h"
#include "ops/quantization/calibration_kernels.h"

namespace laneops {
namespace {

constexpr int kScalesSlot = 1;
constexpr int kZeroPointsSlot = 2;

// The state is how far the values reach above zero, and how far below.
class CalibrationPlan final : public Reduction {
 public:
  CalibrationPlan(const Nest& nest, DType dtype, const ScaleRule& rule, bool has_zero_points, int threads)
      : Reduction(nest, Steps(dtype), {.repeat = Repeat::kIgnored, .planes = 4, .widest_output = sizeof(float)},
                  threads),
        kernels_(CalibrationKernels::Get().sizes[SizeOf(dtype) / 4]),
        widening_(Steps(dtype).CastTo(kFloat64)),
        fraction_(FractionOf(dtype)),
        rule_(rule),
        has_zero_points_(has_zero_points),
        scales_(ResultPipeline(kScalesSlot, Steps(kFloat32))),
        zero_points_(ResultPipeline(kZeroPointsSlot, Steps(kFloat32).CastTo(kInt32))) {}

 private:
  static constexpr size_t kAtOnce = 256;
  using Extremes = double[kAtOnce + Measures::kSlack];

  void Reduce(const Group& group) const override {
    const bool tells_sides = rule_.is_asymmetric();
    const FoldState peaks = group.state(0);
    group.Fold(kernels_.peaks, peaks, [&](const Block& block, const FoldState& state) {
      kernels_.peak(block.data, block.shape, tells_sides ? Side::kPositive : Side::kBoth, fraction_, state[0]);
      if (tells_sides) {
        kernels_.peak(block.data, block.shape, Side::kNegative, fraction_, state[1]);
      } else {
        std::memset(state[1], 0, block.shape.results() * SizeOf(widening_.input()));
      }
    });
    Choose(peaks, group.count(), reinterpret_cast<float*>(group.plane(2)), reinterpret_cast<float*>(group.plane(3)));
    group.Write(scales_, kScalesSlot, group.plane(2));
    if (has_zero_points_) group.Write(zero_points_, kZeroPointsSlot, group.plane(3));
  }

  void Choose(const FoldState& peaks, size_t count, float* scales, float* zero_points) const {
    Extremes above;
    Extremes below;
    for (size_t first = 0; first < count; first += kAtOnce) {
      const size_t length = std::min(kAtOnce, count - first);
      Widen(peaks[0] + (first * SizeOf(widening_.input())), length, above);
      if (rule_.is_asymmetric()) Widen(peaks[1] + (first * SizeOf(widening_.input())), length, below);
      rule_.Choose({above, rule_.is_asymmetric() ? below : above}, length, scales + first, zero_points + first);
    }
  }

  void Widen(std::byte* peaks, size_t count, Extremes& extremes) const {
    float halfway[kAtOnce];
    kernels_.reveal(peaks, count, fraction_);
    if (widening_.empty()) std::memcpy(extremes, peaks, count * sizeof(double));
    for (const MapKernel& kernel : widening_) {
      void* const to = kernel.out_size == sizeof(double) ? static_cast<void*>(extremes) : halfway;
      kernel(peaks, static_cast<std::byte*>(to), RoundUp(count, kernel.block()));  // within the padding
      peaks = static_cast<std::byte*>(to);
    }
    std::fill_n(extremes + count, Measures::kSlack, 0);
  }

  const CalibrationKernels::OfSize& kernels_;
  Steps widening_;
  int fraction_;
  ScaleRule rule_;
  bool has_zero_points_;
  Pipeline scales_;
  Pipeline zero_points_;
};

}  // namespace

PlanPtr PlanCalibration(const View& x, const CalibrationViews& views, const ScaleRule& rule, int threads) {
  const Nest nest({&x, &views.scales, views.zero_points ? &*views.zero_points : nullptr}, 0);
  return MakePlan<CalibrationPlan>(nest, x.dtype, rule, views.zero_points.has_value(), threads);
}

}  // namespace laneops
