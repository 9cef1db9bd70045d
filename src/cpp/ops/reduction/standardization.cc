#include "ops/reduction/standardization.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "loops/rows/row_function.h"
#include "ops/reduction/moments.h"

namespace laneops {
namespace {

enum Role : uint8_t { kWeight, kBias, kMeans, kRstds, kRoles };
constexpr int kNoSlot = -1;
using Slots = std::array<int, kRoles>;

class StandardizationPlan final : public RowFunction {
 public:
  StandardizationPlan(const Rows& rows, const Slots& slots, bool centers, double epsilon, int threads)
      : RowFunction(rows, Moments::kPlanes, Moments::kSpareBuffers + kOwnBuffers, sizeof(double), threads),
        method_(rows.compute, length(), centers, epsilon),
        slots_(slots) {
    for (int role = 0; role < kRoles; ++role) {
      const int slot = slots[role];
      if (slot == kNoSlot) continue;
      const DType dtype = rows.views[slot]->dtype;
      const bool is_read = role < kMeans;
      pipelines_[role].emplace(nest(),
                               is_read ? Pipeline::Ends{slot, Pipeline::kBuffer, tiling().depth}
                                       : Pipeline::Ends{Pipeline::kBuffer, slot, ~tiling().depth},
                               is_read ? Steps(dtype).CastTo(rows.compute) : Steps(rows.compute).CastTo(dtype));
    }
  }

 private:
  // For the weight, the bias, and two for their pipelines.
  static constexpr int kOwnBuffers = 4;

  void Reduce(const Group& group) const override {
    const Moments moments(method_, group);
    std::byte* const factors = moments.free_planes()[0];
    std::byte* const addends = moments.free_planes()[1];
    method_.kernels.standardizers(moments.rows(), method_.length, method_.floor, factors, addends);
    group.ForEachBlock([&](const Block& block) {
      Standardize(group, block, moments.Adjusted(block), factors, addends);
      Emit(group, block);
    });

    if (!pipelines_[kMeans] && !pipelines_[kRstds]) return;
    std::byte* const means = addends;
    method_.kernels.unscale(moments.rows(), means, factors);
    if (pipelines_[kMeans]) group.Write(*pipelines_[kMeans], slots_[kMeans], means);
    if (pipelines_[kRstds]) group.Write(*pipelines_[kRstds], slots_[kRstds], factors);
  }

  // The block's part of the weight or the bias, or null.
  const std::byte* Read(Role role, const Group& group, const Block& block) const {
    if (!pipelines_[role]) return nullptr;
    return pipelines_[role]->Run(block.tile, group.AddressOf(slots_[role], block.tile), block.spare(1 + role),
                                 {block.spare(3), block.spare(4)});
  }

  void Standardize(const Group& group, const Block& block, Moments::Elements elements, const std::byte* factors,
                   const std::byte* addends) const {
    const SpreadKernels::OfType& spread = method_.spread;
    std::byte* const target = TargetOf(group, block);
    const std::byte* const weight = Read(kWeight, group, block);
    const std::byte* const bias = Read(kBias, group, block);
    const bool is_of_rows = block.shape.layout == FoldBlock::Layout::kRows && block.shape.depth >= kLeastAffineRow;
    if (spread.affine != nullptr && is_of_rows && weight != nullptr && method_.centers == (bias != nullptr)) {
      const AffineKernel kernel = method_.centers ? spread.affine : spread.multiply_and_weigh;
      return kernel(elements.data, elements.shape, factors, addends, weight, bias, target);
    }
    const bool is_affine = weight != nullptr || bias != nullptr;
    const SpreadKernel kernel = method_.centers ? spread.multiply_add : spread.multiply;
    kernel(elements.data, elements.shape, factors, addends, is_affine ? block.spare(0) : target);
    if (is_affine) ApplyAffine(block, weight, bias, target);
  }

  // From spare(0). These numbers vary along the depth, so rows count as columns here, and the reverse.
  void ApplyAffine(const Block& block, const std::byte* weight, const std::byte* bias, std::byte* target) const {
    const SpreadKernels::OfType& spread = method_.spread;
    const SpreadKernel scaling = bias != nullptr ? spread.multiply_add : spread.multiply;
    const SpreadKernel kernel = weight != nullptr ? scaling : spread.add;
    const std::byte* const first = weight != nullptr ? weight : bias;

    const FoldBlock& shape = block.shape;
    const FoldBlock turned =
        (shape.inner == 1 ? FoldBlock{FoldBlock::Layout::kColumns, 1, shape.outer, shape.depth, 0, 0}
                          : FoldBlock{FoldBlock::Layout::kRows, shape.depth, shape.inner, 1, 0, 0})
            .Dense();
    const size_t step = turned.elements() * method_.element_size;
    for (size_t offset = 0; offset < shape.elements() * method_.element_size; offset += step) {
      kernel(block.spare(0) + offset, turned, first, bias, target + offset);
    }
  }

  MomentMethod method_;
  Slots slots_;
  std::array<std::optional<Pipeline>, kRoles> pipelines_;
};

}  // namespace

Planned FinishStandardization(Check& check, const ReducedAxes& axes, const Standardization& what) {
  if (!(what.epsilon >= 0) || std::isinf(what.epsilon)) {
    check.Fail("epsilon is negative or not finite; expected a small number, or 0");
  }
  Cut cut = axes.RoundingCut(check);
  const Operand* const x = check.operands().data();
  const Operand* const operands[kRoles] = {what.weight, what.bias, what.mean, what.rstd};
  Slots slots;
  for (int role = 0; role < kRoles; ++role) {
    const bool is_present = check.ok() && operands[role] != nullptr && operands[role]->present;
    slots[role] = is_present ? static_cast<int>(operands[role] - x) : kNoSlot;
    if (is_present && role < kMeans) cut.Share(slots[role]);
  }
  return check.Finish(cut, [&] {
    RowFunction::Rows rows = {
        {x}, axes.set(), AccurateDTypeFor(x->dtype, what.out->dtype), static_cast<int>(what.out - x)};
    rows.views[rows.out] = what.out;
    View views[kRoles];
    for (int role = 0; role < kRoles; ++role) {
      if (slots[role] == kNoSlot) continue;
      views[role] = role < kMeans ? operands[role]->BroadcastTo(x->shape) : axes.Spread(*operands[role]);
      rows.views[slots[role]] = &views[role];
    }
    return MakePlan<StandardizationPlan>(rows, slots, what.centers, what.epsilon, check.threads());
  });
}

}  // namespace laneops
