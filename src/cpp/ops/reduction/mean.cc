#include <algorithm>
#include <array>

#include "ops/reduction/family.h"
#include "ops/reduction/mean_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

// aclnnMean's `dtype` may differ from that of `out`. It is checked, but the result is rounded only once.
enum { kAxis, kKeepDims, kIntermediate };

constexpr ChipDTypes kInputs = ChipDTypes(kPlainDTypes, cann::kReals | kComplexes).PlusBFloat16();
constexpr ChipDTypes kResults =
    ChipDTypes(kFloats | kFloat8s | kComplexes, cann::kFloatsAndDouble | kComplexes).PlusBFloat16();

Planned PlanMean(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const DimSpan axes = call.attr(kAxis).integers();
  const bool keep_dims = call.attr(kKeepDims).flag();

  std::array<bool, kMaxRank> reduced = {};
  reduced.fill(axes.empty());
  for (const int64_t given : axes) {
    const int axis = check.Axis(given, std::max(x.rank(), 1));
    if (reduced[axis]) check.Fail("axis {} is given twice in {}; expected each once", {axis, axes});
    reduced[axis] = true;
  }
  Dims shape;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (!reduced[axis] || keep_dims) shape.push_back(reduced[axis] ? 1 : x.shape[axis]);
  }
  // CANN's programs pass [1] for a result of rank 0, and CANN takes any shape of one element for any other.
  const auto is_one = [](int64_t extent) { return extent == 1; };
  if (!check.context().infer_outputs && call.spec(1) != nullptr && std::ranges::all_of(shape, is_one) &&
      std::ranges::all_of(call.spec(1)->shape, is_one)) {
    shape = check.NextShape(shape);
  }

  const Operand& out = check.Output(shape, FloatingResultOf(x.dtype));
  check.KeepsComplex(x, out);
  if (const Attr& between = call.attr(kIntermediate); between.present()) {
    const DTypeSet allowed = kResults[check.chip()] - (IsComplex(x.dtype) ? kFloats | kFloat8s : DTypeSet()) -
                             (IsComplex(out.dtype) ? DTypeSet() : kComplexes);
    if (!allowed.Has(between.dtype())) check.Fail("dtype is {}; expected {}", {between.dtype(), allowed});
  }

  // The order in which columns are summed depends on how many there are.
  const int kept = x.rank() - static_cast<int>(axes.size());
  const bool is_of_rows =
      check.ok() && !axes.empty() && std::find(reduced.begin(), reduced.end(), true) == reduced.begin() + kept;
  return check.Finish(Cut::Leading(x.shape, is_of_rows ? kept : 0).ContiguousPieces(17), [&] {
    View spread = {.dtype = out.dtype, .shape = x.shape, .strides = {}};
    for (int axis = 0, out_axis = 0; axis < x.rank(); ++axis) {
      spread.strides.push_back(reduced[axis] || x.shape[axis] == 1 ? 0 : out.strides[out_axis]);
      if (!reduced[axis] || keep_dims) ++out_axis;
    }
    return PlanMeanOver(x, spread, check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("x", kInputs), Out("out", kResults)};
constexpr AttrParam kAttrs[] = {attr::Integers("axis"), attr::Flag("keepDims"), attr::AnyDType("dtype").COnly(),
                                attr::ResultDType()};

}  // namespace

constinit const OpDef kMean = {"mean", kTensors, kAttrs, PlanMean};

}  // namespace laneops
