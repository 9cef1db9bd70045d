// DynamicQuant: compress by rows, with CANN's scales and an optional smoothing of the columns.
#include <algorithm>
#include <cstring>
#include <ranges>

#include "ops/quantization/cann/cann_kernels.h"
#include "ops/quantization/cann/nibbles.h"
#include "ops/quantization/cann/operators.h"
#include "ops/quantization/compression_plan.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum Slot { kX, kSmooth, kGroupIndex, kY, kScale, kOffset };

// Unlike calibrate's, the range need not hold zero and the offset is no integer. A row of one value has no range, and
// takes the one up to zero.
bool ChooseWithOffsets(const ScaleFormula& formula, Measures measures, size_t count, float* scales, float* offsets) {
  for (size_t i = 0; i < count; ++i) {
    double high = measures.first[i];
    double low = -measures.second[i];
    if (high <= low) {
      low = high < low ? 0 : std::min(low, 0.0);
      high = std::max(high, 0.0);
    }
    const double range = high - low <= formula.most ? static_cast<float>(high - low) : high - low;
    scales[i] = static_cast<float>(range / (formula.highest - formula.lowest));
    offsets[i] = scales[i] == 0 ? 0 : static_cast<float>(formula.highest) - (static_cast<float>(high) / scales[i]);
  }
  return false;
}

ScaleRule RuleOf(DType values, DType codes, bool has_offsets) {
  ScaleRule rule = ScaleRule::Calibrating({values, codes, kFloat32}, /*symmetric=*/true);
  rule.formula.highest = LargestOf(codes);
  rule.formula.lowest = KindOf(codes) == Kind::kFloat ? -LargestOf(codes) : -LargestOf(codes) - 1;
  rule.formula.least = rule.formula.if_zero = 0;
  rule.formula.huge = LargestOf(kFloat64);
  if (has_offsets) {
    rule.measure = CannKernels::Get().range;
    rule.unmeasured = 0xFE;  // about -5e303
    rule.choose = &ChooseWithOffsets;
  }
  return rule;
}

// Multiplies each row of x by a row of `smooth`, which is a matrix with one for each group.
class SmoothedPlan final : public CompressionPlan {
 public:
  SmoothedPlan(const Job& job, const View& smooth, const Operand& ends, int threads)
      : CompressionPlan(job, threads),
        shape_(job.x.shape),
        ends_(ends.present ? View(ends) : View::Dense(kInt32, {1})),
        factors_(smooth, kFloat32, largest_tile().extent.back(), scratch()),
        products_(scratch().Reserve(largest_tile().count() * int64_t{sizeof(float)})) {}

 private:
  const std::byte* Read(const BoxReader& reader, const Origins& origins, const Box& tile,
                        std::byte* scratch) const override {
    const auto* const values = reinterpret_cast<const float*>(reader.Read(origins[kX], tile, scratch));
    auto* const products = reinterpret_cast<float*>(scratch + products_);
    const int64_t columns = tile.extent.back();
    Box part = {.start = {-1, tile.start.back()}, .extent = {1, columns}};
    const float* factors = nullptr;
    for (int64_t row = 0; row * columns < tile.count(); ++row) {
      if (const int64_t group = GroupOf(tile, row, origins[kGroupIndex]); group != part.start[0]) {
        part.start[0] = group;
        factors = reinterpret_cast<const float*>(factors_.Read(origins[kSmooth], part, scratch));
      }
      smooth_(values + (row * columns), factors, static_cast<size_t>(columns), products + (row * columns));
    }
    return scratch + products_;
  }

  // The first group that ends after a row of the tile. The last group takes any rows that are left.
  int64_t GroupOf(const Box& tile, int64_t row, const std::byte* ends) const {
    if (ends_.count() == 1) return 0;
    int64_t index = 0;
    int64_t stride = 1;
    for (int axis = shape_.size() - 2; axis >= 0; row /= tile.extent[axis], stride *= shape_[axis--]) {
      index += (tile.start[axis] + (row % tile.extent[axis])) * stride;
    }
    const int64_t step = ends_.strides[0] * static_cast<int64_t>(SizeOf(ends_.dtype));
    return *std::ranges::partition_point(std::views::iota(int64_t{0}, ends_.count() - 1), [&](int64_t group) {
      const Scalar end = Scalar::FromBytes(ends_.dtype, ends + (group * step));
      return (ends_.dtype == kInt32 ? end.As<int32_t>() : end.As<int64_t>()) <= index;
    });
  }

  Dims shape_;
  View ends_;
  BoxReader factors_;
  int64_t products_;
  decltype(CannKernels::smooth) smooth_ = CannKernels::Get().smooth;
};

// Parameters of rows, with the axis of length 1 that blocks have.
View AsColumn(View view) {
  view.shape.push_back(1);
  view.strides.push_back(0);
  return view;
}

Planned PlanDynamicQuant(Check& check, const Call& call) {
  const Operand& x = check.Input();
  check.MinRank(x, check.on_chip() ? 2 : 1);
  const Operand& smooth = check.Input(check.on_chip() ? DTypeSet{x.dtype} : kAllDTypes);
  const Operand& ends = smooth.present ? check.Input() : check.Absent();
  const int64_t length = check.ok() ? x.shape.back() : 0;
  if (ends.present && (ends.rank() != 1 || ends.empty())) {
    check.Fail("{} has shape {}; expected rank 1, and at least one group", {ends.name, ends.shape});
  }
  const Dims smooth_shape = ends.present ? Dims{ends.count(), length} : Dims{length};
  if (smooth.present && smooth.shape != smooth_shape) {
    check.Fail("{} has shape {}; expected {}", {smooth.name, smooth.shape, smooth_shape});
  }
  const View y = CheckCodesOutput(check, call, kY, x);
  Dims rows;
  for (int axis = 0; axis + 1 < x.rank(); ++axis) rows.push_back(x.shape[axis]);
  const Operand& scale = check.Output(rows, kFloat32);
  const Operand& offset = check.Output(rows, kFloat32);
  if (length == 0 && !scale.empty()) check.Fail("{} has shape {}; expected rows with elements", {x.name, x.shape});

  return check.Finish(Cut(), [&] {
    BlockScaling scaling = {AsColumn(scale), {}, x.shape};
    if (offset.present) scaling.zero_points = AsColumn(offset);
    std::fill(scaling.block.begin(), scaling.block.end() - 1, 1);
    const CompressionPlan::Job job = {
        x, y, scaling, kScale, RuleOf(kFloat32, y.dtype, offset.present), Formula::Quantizing(y.dtype)};
    if (!smooth.present) return MakePlan<CompressionPlan>(job, check.threads());
    return MakePlan<SmoothedPlan>(job, smooth.BroadcastTo({ends.count(), length}), ends, check.threads());
  });
}

constexpr ChipDTypes kFloatInputs = ChipDTypes(kHalves | DTypeSet{kFloat32}, {kFloat16}).PlusBFloat16();
constexpr TensorParam kTensors[] = {In("x", kFloatInputs),
                                    In("smooth", kFloatInputs).Optional(),
                                    In("groupIndex", DTypeSet{kInt32, kInt64}).Optional(),
                                    Out("y", ChipDTypes(DTypeSet{kInt8} | kInt4Forms | kFloat8s, {kInt8})
                                                 .Since(kDav2201, kInt4Forms)
                                                 .Since(kDav3510, kFloat8s)),
                                    Out("scale", DTypeSet{kFloat32}),
                                    Out("offset", ChipDTypes({kFloat32}, {}).Since(kDav2201, {kFloat32})).Optional()};

}  // namespace

constinit const OpDef kDynamicQuant = {"dynamicQuant", kTensors, {}, PlanDynamicQuant};

}  // namespace laneops
