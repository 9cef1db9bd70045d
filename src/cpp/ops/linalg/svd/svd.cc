#include <algorithm>

#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "ops/linalg/spectral/spectral_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kMode };

// The shapes of the results.
struct SvdShape : MatrixShape {
  SvdShape(Check& check, const Operand& a, const Call& call)
      : MatrixShape(check, a), mode(static_cast<SvdMode>(call.attr(kMode).integer())) {}

  bool has_vectors() const { return mode != SvdMode::kValues; }
  int64_t values() const { return std::min(rows, columns); }
  int64_t Vectors(int64_t length) const { return mode == SvdMode::kComplete ? length : values(); }

  SvdMode mode;
};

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
  return FinishSpectral(check, a, /*symmetric=*/false, {&sigma, 1}, {u, 2}, {v, 3});
}

constexpr TensorParam kTensors[] = {In("a", kRealDTypes), Out("u", kFloats), Out("s", kFloats), Out("vh", kFloats)};
constexpr ChipDTypes kCannInputs = ChipDTypes(kRealDTypes, {}).Since(kDav2201, {kFloat32, kFloat64});
constexpr TensorParam kCannTensors[] = {In("input", kCannInputs), Out("sigma", kFloats), Out("u", kFloats),
                                        Out("v", kFloats)};
constexpr const char* kModes[] = {"reduced", "complete", "values"};
constexpr AttrParam kAttrs[] = {attr::Choice("mode", kModes)};

}  // namespace

constinit const OpDef kSvd = {"svd", kTensors, kAttrs, PlanSvd};
constinit const OpDef kCannSvd = {"svd", kCannTensors, kAttrs, PlanCannSvd};

}  // namespace laneops
