#include "ops/products/cann/parameters.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "loops/map/map.h"
#include "ops/quantization/cann/cann_kernels.h"
#include "ops/quantization/cann/nibbles.h"

namespace laneops::products {
namespace {

constexpr int kMaxCodeRank = 6;

// Writes the 9-bit offsets of a vector of packed scales as float32.
class UnpackOffsets final : public Plan {
 public:
  explicit UnpackOffsets(const View& words) : count_(words.shape[0]), stride_(words.strides[0] * 8) {}

  void Run(const Origins& origins, std::byte* /*workspace*/) const override {
    constexpr int kTopBit = 45;
    constexpr int kBits = 9;
    for (int64_t i = 0; i < count_; ++i) {
      int64_t word;
      std::memcpy(&word, origins[0] + (i * stride_), sizeof word);
      reinterpret_cast<float*>(origins[1])[i] = static_cast<float>(word << (63 - kTopBit) >> (64 - kBits));
    }
  }

  int64_t workspace_size() const override { return 0; }
  const char* path() const override { return "offsets"; }

 private:
  int64_t count_;
  int64_t stride_;
};

// The kernels take values, scales and offsets.
void AddMap(Sequence& sequence, const MapKernel& kernel, DType result, const Placed& x, const MapOperand& scale,
            const MapOperand& offset, std::array<int, 2> slots, const Placed& out, int threads) {
  const MapOperand inputs[] = {MapOperand::ReadAs(0, x.view, kFloat32), scale, offset};
  sequence.Add(PlanMap(inputs, kernel, MapOperand::WrittenFrom(3, out.view, result), threads),
               {x.slot, slots[0], slots[1], out.slot});
}

MapKernel AddAndScale() { return CannKernels::Get().add_and_scale(kFloat32, /*twice=*/false); }
MapOperand NoOffset() { return MapOperand::Literal(kFloat32, 0.0F); }

}  // namespace

View CheckCodes(Check& check, const Operand& codes) {
  check.MinRank(codes, 2);
  if (codes.rank() > kMaxCodeRank) {
    check.Fail("{} has shape {}; expected at most rank {}", {codes.name, codes.shape, kMaxCodeRank});
  }
  if (!check.ok()) return codes;
  const int last = codes.rank() - 1;
  for (int axis = 0; IsPacked(codes.dtype) && axis < last - 1; ++axis) {
    if (codes.strides[axis] != 1) continue;
    check.Fail("{} is {} with strides {}; expected dense rows or columns", {codes.name, codes.dtype, codes.strides});
  }
  if (codes.dtype != kInt32 && codes.dtype != kFloat32) return codes;

  const bool by_columns = codes.strides[last] != 1 && codes.shape[last] > 1;
  const auto orient = [&](View& view) {
    if (by_columns) TransposeMatrices(view);
  };
  Operand words = codes;
  words.dtype = kInt32;
  orient(words);
  View nibbles = AsNibbles(check, words);
  orient(nibbles);
  if (codes.dtype == kFloat32) nibbles.dtype = kFloat4E2M1;
  return nibbles;
}

View CheckPerColumn(Check& check, const Operand& operand, int64_t n) {
  if (!operand.present) return {};
  const int64_t count = operand.count();
  const bool is_row = operand.rank() == 1 || (operand.rank() == 2 && operand.shape[0] == 1);
  const bool is_column = operand.rank() == 2 && operand.shape[1] == 1 && (!check.on_chip() || check.chip() == kDav2002);
  if ((!is_row && !is_column) || (count != 1 && count != n)) {
    check.Fail("{} has shape {}; expected [1], [{}] or [1, {}]", {operand.name, operand.shape, n, n});
    return {};
  }
  return {operand.dtype, {n}, {is_row ? operand.strides.back() : operand.strides[0]}};
}

View ScalesIn(const View& scales) {
  if (!kPackedScales.Has(scales.dtype)) return scales;
  View halves = {kFloat32, scales.shape, scales.strides};
  for (int64_t& stride : halves.strides) stride *= 2;
  return halves;
}

void ScaleColumns(Factor& factor, const View& scales, const View* zero_points, int64_t group) {
  const int rows = factor.values.rank() - 2;
  Dims counts = factor.values.shape;
  counts[rows] = scales.rank() == 2 ? scales.shape[0] : 1;
  if (group > 0) factor.block[rows] = std::min(group, factor.block[rows]);
  factor.scales = ScalesIn(scales).BroadcastTo(counts);
  if (zero_points != nullptr) factor.zero_points = zero_points->BroadcastTo(counts);
}

void AddScaling(Sequence& sequence, const Placed& x, const Placed& scale, const Placed& out, int threads) {
  AddMap(sequence, AddAndScale(), kFloat32, x, MapOperand::ReadAs(1, ScalesIn(scale.view), kFloat32), NoOffset(),
         {scale.slot, Placed::kAbsent}, out, threads);
}

void AddRequantizing(Sequence& sequence, const Placed& x, const Placed& scale, Placed offset, const Placed& out,
                     int threads) {
  if (!offset.present() && kPackedScales.Has(scale.view.dtype)) {
    offset = sequence.AddTemporary(kFloat32, scale.view.shape);
    sequence.Add(MakePlan<UnpackOffsets>(scale.view), {scale.slot, offset.slot});
  }
  AddMap(sequence, CannKernels::Get().multiply(kInt8, Rounding::kNearest, /*twice=*/false), kInt8, x,
         MapOperand::ReadAs(1, ScalesIn(scale.view), kFloat32),
         offset.present() ? MapOperand::ReadAs(2, offset.view, kFloat32) : NoOffset(), {scale.slot, offset.slot}, out,
         threads);
}

Placed AddZeroPoints(Sequence& sequence, const Placed& offsets, int threads) {
  const Placed zero_points = sequence.AddTemporary(kFloat32, offsets.view.shape);
  AddMap(sequence, AddAndScale(), kFloat32, offsets, MapOperand::Literal(kFloat32, -1.0F), NoOffset(),
         {Placed::kAbsent, Placed::kAbsent}, zero_points, threads);
  return zero_points;
}

}  // namespace laneops::products
