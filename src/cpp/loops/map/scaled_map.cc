#include "loops/map/scaled_map.h"

#include <algorithm>
#include <bit>

#include "loops/map/map_loop.h"

namespace laneops {
namespace {

constexpr int kScales = 1;
constexpr int kZeroPoints = 2;
constexpr int kOut = 3;

// Parameters in a tile: as many as stay in the L1 cache, or else a whole row, which then serves every tile.
constexpr int64_t kCachedParameters = 2048;
constexpr int64_t kMaxParameters = 8192;
constexpr int64_t kShortestRun = 16;
static_assert(kDirectTileBytes / sizeof(float) / kShortestRun <= kMaxParameters);

// The inner axes along which the parameters stay the same, if those runs are long enough to fill half of a kernel's
// block. Otherwise there are none, and the parameters are spread out to one for each element.
AxisSet RunAxes(const Nest& nest, const Steps& steps) {
  int64_t long_run = kShortestRun;
  for (const MapKernel& kernel : steps) {
    if (kernel.is_scaled) long_run = std::max(long_run, int64_t{1} << (kernel.log2_block - 1));
  }
  const int count = std::countr_one(nest.BroadcastAxes(kScales) & nest.BroadcastAxes(kZeroPoints));
  return count == nest.axes.size() || nest.Elements(AxesBefore(count)) >= long_run ? AxesBefore(count) : 0;
}

// Parameters that are spread out must fit their buffers, and serve for as many tiles in a row as possible.
TileLimits LimitsFor(const Nest& nest, AxisSet run_axes) {
  if (run_axes != 0) return {};
  const bool is_short = nest.axes.empty() || nest.axes[0].extent <= kCachedParameters;
  return {.max_elements = is_short ? kCachedParameters : std::min(nest.axes[0].extent, kMaxParameters),
          .fastest = nest.BroadcastAxes(kScales)};
}

// Brings a tile of the scales or the zero points to contiguous float32.
class Parameter {
 public:
  Parameter(const Nest& nest, int operand, DType dtype, AxisSet axes, WorkspaceLayout& layout)
      : operand_(operand),
        pipeline_(nest, {.from = operand, .to = Pipeline::kBuffer, .axes = axes}, Steps(dtype).CastTo(kFloat32)) {
    const int64_t count = nest.tile_count() == 1 ? nest.TileElements(axes) : kMaxParameters;
    for (int i = 0; i < pipeline_.buffers_needed(); ++i) {
      buffers_[i] = layout.Reserve(count * static_cast<int64_t>(pipeline_.steps().widest()));
    }
  }

  const float* Load(const Tile& tile, const void* origin, std::byte* scratch) const {
    const std::byte* const first = static_cast<const std::byte*>(origin) + tile.offsets[operand_];
    return reinterpret_cast<const float*>(
        pipeline_.Run(tile, first, nullptr, {scratch + buffers_[0], scratch + buffers_[1]}));
  }

 private:
  int operand_;
  Pipeline pipeline_;
  int64_t buffers_[2] = {};
};

bool SameParameters(const Tile& a, const Tile& b) {
  return a.offsets[kScales] == b.offsets[kScales] && a.offsets[kZeroPoints] == b.offsets[kZeroPoints] &&
         a.extents == b.extents;
}

class ScaledMapPlan final : public Plan {
 public:
  ScaledMapPlan(const View& x, const ScaleViews& views, const Steps& steps, const View& out, int threads)
      : nest_({&x, &views.scales, views.zero_points ? &*views.zero_points : nullptr, &out}, kOut),
        run_axes_(RunAxes(nest_, steps)),
        loop_(nest_, kOut, steps, LimitsFor(nest_, run_axes_)),
        scales_(nest_, kScales, views.scales.dtype, ~run_axes_, scratch_),
        zero_points_(nest_, kZeroPoints, views.zero_points ? views.zero_points->dtype : kFloat32, ~run_axes_, scratch_),
        loop_scratch_(scratch_.Reserve(loop_.scratch_size())),
        split_(loop_.Split(threads)),
        default_zero_point_(views.default_zero_point) {}

  void Run(const Origins& origins, std::byte* workspace) const override {
    const void* const zero_points =
        origins[kZeroPoints] != nullptr ? static_cast<const void*>(origins[kZeroPoints]) : &default_zero_point_;
    split_.Run([&](int64_t first, int64_t end, int worker) {
      std::byte* const scratch = workspace + (worker * scratch_.size());
      Scaling scaling;
      Tile loaded;
      for (int64_t index = first; index < end; ++index) {
        const Tile tile = nest_.TileAt(index);
        if (index == first || !SameParameters(tile, loaded)) {
          scaling = {.scales = scales_.Load(tile, origins[kScales], scratch),
                     .zero_points = zero_points_.Load(tile, zero_points, scratch),
                     .run = tile.Count(run_axes_)};
          if (index + 1 < end) loaded = tile;
        }
        loop_.Run(tile, origins[0], origins[kOut], scratch + loop_scratch_, scaling);
      }
      loop_.EndRun();
    });
  }

  int64_t workspace_size() const override { return split_.workers() * scratch_.size(); }
  const char* path() const override { return loop_.path(); }
  bool works_in_place() const override { return true; }

 private:
  WorkspaceLayout scratch_;  // of one worker
  Nest nest_;
  AxisSet run_axes_;
  MapLoop loop_;
  Parameter scales_;
  Parameter zero_points_;
  int64_t loop_scratch_;
  WorkSplit split_;
  float default_zero_point_;
};

}  // namespace

PlanPtr PlanScaledMap(const View& x, const ScaleViews& views, const Steps& steps, const View& out, int threads) {
  return MakePlan<ScaledMapPlan>(x, views, steps, out, threads);
}

}  // namespace laneops
