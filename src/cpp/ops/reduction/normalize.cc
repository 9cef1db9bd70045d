#include "loops/rows/row_function.h"
#include "ops/reduction/family.h"
#include "ops/reduction/moments.h"
#include "ops/reduction/reduced_axes.h"
#include "runtime/check.h"

namespace laneops {
namespace {

class NormalizePlan final : public RowFunction {
 public:
  NormalizePlan(const Rows& rows, int threads)
      : RowFunction(rows, Moments::kPlanes, Moments::kSpareBuffers, 0, threads),
        method_(rows.compute, length(), false) {}

 private:
  void Reduce(const Group& group) const override {
    const Moments moments(method_, group);
    std::byte* const divisors = moments.free_planes()[0];
    method_.kernels.divisors(moments.rows(), divisors);
    group.ForEachBlock([&](const Block& block) {
      const Moments::Elements elements = moments.Adjusted(block);
      method_.spread.divide(elements.data, elements.shape, divisors, nullptr, TargetOf(group, block));
      Emit(group, block);
    });
  }

  MomentMethod method_;
};

Planned PlanNormalize(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes = ReducedAxes::One(check, x, call.attr(0).integer(-1));
  const Operand& out = check.Output(x.shape, FloatingResultOf(x.dtype));
  return check.Finish(axes.RoundingCut(check), [&] {
    return MakePlan<NormalizePlan>(RowFunction::Rows{{&x, &out}, axes.set(), AccurateDTypeFor(x.dtype, out.dtype), 1},
                                   check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("x", kRealDTypes), Out("out", kRealResults)};
constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::ResultDType()};

}  // namespace

constinit const OpDef kNormalize = {"normalize", kTensors, kAttrs, PlanNormalize};

}  // namespace laneops
