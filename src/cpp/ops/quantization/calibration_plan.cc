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
  CalibrationPlan(const Nest& nest, const Steps& reading, CodeRange codes, bool symmetric, int threads)
      : Reduction(nest, reading, 0, threads),
        codes_(codes),
        symmetric_(symmetric),
        scales_(OutputPipeline(kScales, Steps(kFloat32))),
        zero_points_(OutputPipeline(kZeroPoints, Steps(kInt32))) {}

 private:
  void Fold(const std::byte* in, const FoldBlock& block, State state, int /*pass*/) const override {
    kernels().peak(in, block, symmetric_ ? Side::kBoth : Side::kPositive, state[0]);
    if (symmetric_) {
      std::memset(state[1], 0, block.outer * block.inner * element_size());
    } else {
      kernels().peak(in, block, Side::kNegative, state[1]);
    }
  }

  void Merge(State partial, size_t count, State total) const override {
    for (size_t side = 0; side < total.size(); ++side) kernels().add_peaks(partial[side], count, total[side]);
  }

  void Finish(const Site& site, State total) const override {
    std::byte* const scales = site.partial[0];
    std::byte* const zero_points = site.origins[kZeroPoints] != nullptr ? site.partial[1] : nullptr;
    kernels().calibrate(total[0], total[1], site.count, codes_, reinterpret_cast<float*>(scales),
                        reinterpret_cast<int32_t*>(zero_points));
    Write(scales_, kScales, site, scales);
    if (zero_points != nullptr) Write(zero_points_, kZeroPoints, site, zero_points);
  }

  CodeRange codes_;
  bool symmetric_;
  Pipeline scales_;
  Pipeline zero_points_;
};

}  // namespace

PlanPtr PlanCalibration(const View& x, const CalibrationViews& views, CodeRange codes, bool symmetric, int threads) {
  const Nest nest({&x, &views.scales, views.zero_points ? &*views.zero_points : nullptr}, 0);
  const Steps reading = Steps(x.dtype).CastTo(ComputeDType(false, x.dtype == kFloat64));
  return MakePlan<CalibrationPlan>(nest, reading, codes, symmetric, threads);
}

}  // namespace laneops
