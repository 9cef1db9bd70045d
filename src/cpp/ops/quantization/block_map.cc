#include "ops/quantization/block_map.h"

#include <algorithm>

namespace laneops {
namespace {

View ZeroPointsOf(const BlockScaling& scaling) {
  return scaling.zero_points ? *scaling.zero_points : View().BroadcastTo(scaling.scales.shape);
}

class BlockMapPlan final : public BoxPlan {
 public:
  BlockMapPlan(const View& x, const BlockScaling& scaling, const Formula& formula, const View& out, const Box& largest,
               int threads)
      : BoxPlan(x.shape, largest.extent, threads),
        map_(x, scaling, formula, largest.count(), scratch()),
        writer_(out, formula.finish, largest.count(), scratch()) {}

  const char* path() const override { return "blocks"; }

 private:
  void RunBox(const Origins& origins, const Box& box, std::byte* scratch) const override {
    std::byte* const results = writer_.Target(origins[3], box, scratch);
    map_.Run({origins[0], origins[1], origins[2]}, box, results, scratch);
    writer_.Write(results, origins[3], box, scratch);
  }

  BlockMap map_;
  BoxWriter writer_;
};

}  // namespace

BlockMap::BlockMap(const View& x, const BlockScaling& scaling, const Formula& formula, int64_t max_count,
                   WorkspaceLayout& scratch)
    : block_(scaling.block),
      kernel_(formula.kernel),
      default_zero_point_(formula.default_zero_point),
      x_(x, formula.input, max_count, scratch),
      scales_(scaling.scales, kFloat32, std::min(max_count, scaling.scales.count()), scratch),
      zero_points_(ZeroPointsOf(scaling), kFloat32, std::min(max_count, scaling.scales.count()), scratch) {}

void BlockMap::Run(const Sources& origins, const Box& box, std::byte* out, std::byte* scratch) const {
  const auto* const default_zero_point = reinterpret_cast<const std::byte*>(&default_zero_point_);
  const std::byte* const zero_points = origins.zero_points != nullptr ? origins.zero_points : default_zero_point;
  const Box blocks = BlocksOf(box, block_);
  const BlockParameters parameters = {blocks, scales_.Read(origins.scales, blocks, scratch),
                                      zero_points_.Read(zero_points, blocks, scratch)};
  MapBlocks(kernel_, box, block_, parameters, x_.Read(origins.x, box, scratch), out);
}

PlanPtr PlanBlockMap(const View& x, const BlockScaling& scaling, const Formula& formula, const View& out, int threads) {
  const Dims tile = FitTile(x.shape, SizeOf(x.dtype) > SizeOf(out.dtype) ? x : out, scaling.block.back());
  return MakePlan<BlockMapPlan>(x, scaling, formula, out, Box::Whole(tile), threads);
}

}  // namespace laneops
