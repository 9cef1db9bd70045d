#include "ops/linalg/family.h"
#include "ops/linalg/spectral/spectral_plan.h"
#include "ops/linalg/svd/svd_shape.h"
#include "runtime/check.h"

namespace laneops {
namespace {

// For when only `u` and `v` have elements, and they are not computed.
class IdlePlan final : public Plan {
 public:
  void Run(const Origins& /*origins*/, std::byte* /*workspace*/) const override {}
  int64_t workspace_size() const override { return 0; }
  const char* path() const override { return "nothing to do"; }
};

Planned PlanCannSvd(Check& check, const Call& call) {
  const Operand& a = check.Input();
  const SvdShape shape(check, a, call);
  const DTypeSet allowed = check.on_chip() ? DTypeSet{a.dtype} : kFloats;
  const Operand& sigma = check.Output(shape.With({shape.values()}), a.dtype, allowed);
  const auto vectors = [&](int64_t length) -> const View* {
    const Dims expected = shape.has_vectors() ? shape.With({length, shape.Vectors(length)}) : check.NextShape({});
    const Operand& output = check.Output(expected, a.dtype, allowed);
    return shape.has_vectors() ? &output : nullptr;
  };
  const View* const u = vectors(shape.rows);
  const View* const v = vectors(shape.columns);
  if (!shape.has_vectors() && sigma.empty()) return check.Finish({}, [] { return MakePlan<IdlePlan>(); });
  return FinishSpectral(check, a, /*symmetric=*/false, {&sigma, 1}, {u, 2}, {v, 3});
}

constexpr ChipDTypes kInputs = ChipDTypes(kRealDTypes, {}).Since(kDav2201, {kFloat32, kFloat64});
constexpr TensorParam kTensors[] = {In("input", kInputs), Out("sigma", kFloats), Out("u", kFloats), Out("v", kFloats)};

}  // namespace

constinit const OpDef kCannSvd = {"svd", kTensors, kSvdAttrs, PlanCannSvd};

}  // namespace laneops
