#include "ops/quantization/calibration_plan.h"

#include <algorithm>
#include <cstring>

#include "loops/reduce/reduction.h"
#include "ops/quantization/calibration_kernels.h"

namespace laneops {
namespace {

constexpr int kScales = 1;
constexpr int kZeroPoints = 2;

// The state is how far the values reach above zero, and how far below.
class CalibrationPlan final : public Reduction {
 public:
  CalibrationPlan(const Nest& nest, const Steps& reading, const ScaleRule& rule, bool has_zero_points, int threads)
      : Reduction(nest, reading, {.repeat = Repeat::kIgnored, .planes = 4, .widest_output = sizeof(float)}, threads),
        kernels_(reading.output() == kFloat64 ? CalibrationKernels::Get().float64 : CalibrationKernels::Get().float32),
        element_size_(SizeOf(reading.output())),
        rule_(rule),
        has_zero_points_(has_zero_points),
        scales_(ResultPipeline(kScales, Steps(kFloat32))),
        zero_points_(ResultPipeline(kZeroPoints, Steps(kFloat32).CastTo(kInt32))) {}

 private:
  void Reduce(const Group& group) const override {
    const bool tells_sides = rule_.is_asymmetric();
    const FoldState peaks = group.state(0);
    group.Fold(kernels_.peaks, peaks, [&](const Block& block, const FoldState& state) {
      kernels_.peak(block.data, block.shape, tells_sides ? Side::kPositive : Side::kBoth, state[0]);
      if (tells_sides) {
        kernels_.peak(block.data, block.shape, Side::kNegative, state[1]);
      } else {
        std::memset(state[1], 0, block.shape.results() * element_size_);
      }
    });
    Choose(peaks, group.count(), reinterpret_cast<float*>(group.plane(2)), reinterpret_cast<float*>(group.plane(3)));
    group.Write(scales_, kScales, group.plane(2));
    if (has_zero_points_) group.Write(zero_points_, kZeroPoints, group.plane(3));
  }

  void Choose(const FoldState& peaks, size_t count, float* scales, float* zero_points) const {
    constexpr size_t kAtOnce = 256;
    double above[kAtOnce];
    double below[kAtOnce];
    for (size_t first = 0; first < count; first += kAtOnce) {
      const size_t length = std::min(kAtOnce, count - first);
      kernels_.extremes(peaks[0] + (first * element_size_), length, above);
      kernels_.extremes(peaks[1] + (first * element_size_), length, below);
      rule_.Choose({above, below}, length, scales + first, zero_points + first);
    }
  }

  const CalibrationKernels::OfType& kernels_;
  size_t element_size_;
  ScaleRule rule_;
  bool has_zero_points_;
  Pipeline scales_;
  Pipeline zero_points_;
};

}  // namespace

PlanPtr PlanCalibration(const View& x, const CalibrationViews& views, const ScaleRule& rule, int threads) {
  const Nest nest({&x, &views.scales, views.zero_points ? &*views.zero_points : nullptr}, 0);
  const Steps reading = Steps(x.dtype).CastTo(rule.measured);
  return MakePlan<CalibrationPlan>(nest, reading, rule, views.zero_points.has_value(), threads);
}

}  // namespace laneops
