#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "ops/linalg/spectral/spectral_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kMode };

Planned PlanEigh(Check& check, const Call& call) {
  const Operand& a = check.Input();
  const MatrixShape shape(check, a);
  if (shape.rows != shape.columns) check.Fail("{} has shape {}; expected square matrices", {a.name, a.shape});
  const bool has_vectors = static_cast<EighMode>(call.attr(kMode).integer()) == EighMode::kVectors;

  const DType dtype = FloatingResultOf(a.dtype);
  const Operand& values = check.Output(shape.With({shape.rows}), dtype);
  const Operand& vectors = has_vectors ? check.Output(a.shape, dtype) : check.Absent();
  return FinishSpectral(check, a, /*symmetric=*/true, {&values, 1}, {}, {has_vectors ? &vectors : nullptr, 2});
}

constexpr TensorParam kTensors[] = {In("a", kRealDTypes), Out("values", kFloats), Out("vectors", kFloats)};
constexpr const char* kModes[] = {"vectors", "values"};
constexpr AttrParam kAttrs[] = {attr::Choice("mode", kModes)};

}  // namespace

constinit const OpDef kEigh = {"eigh", kTensors, kAttrs, PlanEigh};

}  // namespace laneops
