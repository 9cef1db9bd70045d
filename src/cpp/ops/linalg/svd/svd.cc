#include "ops/linalg/family.h"
#include "ops/linalg/spectral/spectral_plan.h"
#include "ops/linalg/svd/svd_shape.h"
#include "runtime/check.h"

namespace laneops {
namespace {

Planned PlanSvd(Check& check, const Call& call) {
  const Operand& a = check.Input();
  const SvdShape shape(check, a, call);
  const DType dtype = FloatingResultOf(a.dtype);
  const auto vectors = [&](int64_t rows, int64_t columns) -> const View* {
    if (shape.has_vectors()) return &check.Output(shape.With({rows, columns}), dtype);
    check.Absent();
    return nullptr;
  };
  const View* const u = vectors(shape.rows, shape.Vectors(shape.rows));
  const Operand& s = check.Output(shape.With({shape.values()}), dtype);
  const View* const vh = vectors(shape.Vectors(shape.columns), shape.columns);
  return FinishSpectral(check, a, /*symmetric=*/false, {&s, 2}, {u, 1}, {vh, 3, /*in_columns=*/false});
}

constexpr TensorParam kTensors[] = {In("a", kRealDTypes), Out("u", kFloats), Out("s", kFloats), Out("vh", kFloats)};

}  // namespace

constinit const OpDef kSvd = {"svd", kTensors, kSvdAttrs, PlanSvd};

}  // namespace laneops
