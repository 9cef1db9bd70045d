#include "ops/quantization/calibration_plan.h"

#include <cstring>

#include "loops/reduce/reduction.h"

namespace laneops {
namespace {

constexpr int kScales = 1;
constexpr int kZeroPoints = 2;

// The state is how far the values reach above zero, and how far below.
class CalibrationPlan final : public Reduction {
 public:
  CalibrationPlan(const Nest& nest, const Steps& reading, CodeRange codes, bool symmetric, bool has_zero_points,
                  int threads)
      : Reduction(nest, reading, {.repeat = Repeat::kIgnored, .planes = 4, .widest_output = 0}, threads),
        kernels_(reading.output() == kFloat64 ? CalibrationKernels::Get().float64 : CalibrationKernels::Get().float32),
        element_size_(SizeOf(reading.output())),
        codes_(codes),
        has_zero_points_(has_zero_points),
        symmetric_(symmetric),
        scales_(ResultPipeline(kScales, Steps(kFloat32))),
        zero_points_(ResultPipeline(kZeroPoints, Steps(kInt32))) {}

 private:
  void Reduce(const Group& group) const override {
    const FoldState peaks = group.state(0);
    group.Fold(kernels_.peaks, peaks, [&](const Block& block, const FoldState& state) {
      kernels_.peak(block.data, block.shape, symmetric_ ? Side::kBoth : Side::kPositive, state[0]);
      if (symmetric_) {
        std::memset(state[1], 0, block.shape.results() * element_size_);
      } else {
        kernels_.peak(block.data, block.shape, Side::kNegative, state[1]);
      }
    });
    std::byte* const scales = group.plane(2);
    std::byte* const zero_points = has_zero_points_ ? group.plane(3) : nullptr;
    kernels_.calibrate(peaks[0], peaks[1], group.count(), codes_, reinterpret_cast<float*>(scales),
                       reinterpret_cast<int32_t*>(zero_points));
    group.Write(scales_, kScales, scales);
    if (has_zero_points_) group.Write(zero_points_, kZeroPoints, zero_points);
  }

  const CalibrationKernels::OfType& kernels_;
  size_t element_size_;
  CodeRange codes_;
  bool has_zero_points_;
  bool symmetric_;
  Pipeline scales_;
  Pipeline zero_points_;
};

}  // namespace

PlanPtr PlanCalibration(const View& x, const CalibrationViews& views, CodeRange codes, bool symmetric, int threads) {
  const Nest nest({&x, &views.scales, views.zero_points ? &*views.zero_points : nullptr}, 0);
  const Steps reading = Steps(x.dtype).CastTo(ComputeDType(false, x.dtype == kFloat64));
  return MakePlan<CalibrationPlan>(nest, reading, codes, symmetric, views.zero_points.has_value(), threads);
}

}  // namespace laneops
