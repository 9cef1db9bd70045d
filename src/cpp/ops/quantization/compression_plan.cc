#include "ops/quantization/compression_plan.h"

#include <cstring>
#include <numeric>

namespace laneops {

// Two groups never share a byte of the codes.
Dims CompressionPlan::GroupOf(const Job& job) {
  Dims unit = job.scaling.block;
  if (job.codes) unit.back() = std::lcm(unit.back(), ElementsPerByte(job.codes->dtype));
  return FitBox(unit, job.x.shape, job.x);
}

CompressionPlan::CompressionPlan(const Job& job, const Dims& group, int threads)
    : BoxPlan(job.x.shape, group, threads),
      block_(job.scaling.block),
      scales_slot_(job.scales_slot),
      rule_(job.rule),
      kernel_(job.formula.kernel),
      tile_(Box::Whole(Box::Whole(group).count() <= 2 * kBoxElements ? group : FitTile(group, job.x, block_.back()))),
      capacity_(BlocksOf(Box::Whole(group), block_).count() + int64_t{Measures::kSlack}),
      measures_(scratch().Reserve(capacity_ * int64_t{2 * sizeof(double)})),
      parameters_(scratch().Reserve(capacity_ * int64_t{2 * sizeof(float)})),
      measured_(job.x, rule_.measured, tile_.count(), scratch()),
      scales_(job.scaling.scales, Steps(kFloat32), capacity_, scratch()) {
  if (job.scaling.zero_points) zero_points_.emplace(*job.scaling.zero_points, Steps(kFloat32), capacity_, scratch());
  if (!job.codes) return;
  if (rule_.measured != kFloat32) narrowed_.emplace(job.x, kFloat32, tile_.count(), scratch());
  codes_.emplace(*job.codes, job.formula.finish, tile_.count(), scratch());
}

const std::byte* CompressionPlan::Read(const BoxReader& reader, const Origins& origins, const Box& tile,
                                       std::byte* scratch) const {
  return reader.Read(origins[0], tile, scratch);
}

void CompressionPlan::RunBox(const Origins& origins, const Box& group, std::byte* scratch) const {
  const Box blocks = BlocksOf(group, block_);
  const BoxGrid tiles(group, tile_.extent);
  const auto count = static_cast<size_t>(blocks.count());
  const size_t room = count + Measures::kSlack;

  auto* const first = reinterpret_cast<double*>(scratch + measures_);
  double* const second = first + room;
  std::memset(first, rule_.unmeasured, 2 * room * sizeof(double));
  const std::byte* values = nullptr;
  for (int64_t index = 0; index < tiles.size(); ++index) {
    const Box tile = tiles[index];
    values = Read(measured_, origins, tile, scratch);
    ForEachStrip(tile, block_, blocks, [&](const Strip& strip) {
      rule_.measure(values + (strip.first_element * SizeOf(rule_.measured)), strip.shape,
                    Measures{first, second} + strip.first_block);
    });
  }

  std::byte* const scales = scratch + parameters_;
  std::byte* const zero_points = scales + (room * sizeof(float));
  rule_.Choose({first, second}, count, reinterpret_cast<float*>(scales), reinterpret_cast<float*>(zero_points));
  scales_.Write(scales, origins[scales_slot_], blocks, scratch);
  if (zero_points_) zero_points_->Write(zero_points, origins[scales_slot_ + 1], blocks, scratch);
  if (!codes_) return;

  std::byte* const origin = origins[scales_slot_ - 1];
  for (int64_t index = 0; index < tiles.size(); ++index) {
    const Box tile = tiles[index];
    if (narrowed_ || tiles.size() > 1) values = Read(narrowed_ ? *narrowed_ : measured_, origins, tile, scratch);
    std::byte* const codes = codes_->Target(origin, tile, scratch);
    if (kernel_.exists()) MapBlocks(kernel_, tile, block_, {blocks, scales, zero_points}, values, codes);
    codes_->Write(kernel_.exists() ? codes : values, origin, tile, scratch);
  }
}

}  // namespace laneops
