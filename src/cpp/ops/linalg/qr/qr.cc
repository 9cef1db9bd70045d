#include <algorithm>
#include <limits>

#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "ops/linalg/qr/qr_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kMode, kPositive, kPivoting };

Planned PlanQr(Check& check, const Call& call) {
  const Operand& a = check.Input();
  const MatrixShape shape(check, a);
  const auto mode = static_cast<QrMode>(call.attr(kMode).integer());
  const bool pivoting = call.attr(kPivoting).flag();

  const int64_t m = shape.rows;
  const int64_t n = shape.columns;
  const int64_t inner = mode == QrMode::kComplete ? m : std::min(m, n);
  // CANN's programs pass a Q of shape [0] where none is computed.
  const Operand& q = mode == QrMode::kR && call.spec(1) == nullptr
                         ? check.Absent()
                         : check.Output(mode == QrMode::kR ? Dims{0} : shape.With({m, inner}), a.dtype);
  const Operand& r = check.Output(shape.With({inner, n}), a.dtype);
  if (mode != QrMode::kR) check.KeepsComplex(a, q);
  check.KeepsComplex(a, r);

  if (pivoting && n > std::numeric_limits<int32_t>::max()) {
    check.Fail("{} has {} columns; expected few enough for an int32 permutation", {a.name, n});
  }
  if (!pivoting && call.spec(3) != nullptr) check.Fail("permutation is given; expected it only with pivoting");
  const Operand& permutation = pivoting ? check.Output(shape.With({n}), kInt32) : check.Absent();

  return check.Finish(shape.BatchCut(), [&] {
    return MakeQrPlan(a, mode == QrMode::kR ? nullptr : &q, r, pivoting ? &permutation : nullptr,
                      call.attr(kPositive).flag(), check.threads());
  });
}

constexpr ChipDTypes kDTypes(kFloats | kComplexes, cann::kFloatsAndDouble | kComplexes);
constexpr TensorParam kTensors[] = {In("a", kDTypes), Out("q", kDTypes), Out("r", kDTypes),
                                    Out("permutation", DTypeSet{kInt32})};
constexpr const char* kModes[] = {"reduced", "complete", "r"};
constexpr AttrParam kAttrs[] = {attr::Choice("mode", kModes), attr::Flag("positive"), attr::Flag("pivoting")};

}  // namespace

constinit const OpDef kQr = {"qr", kTensors, kAttrs, PlanQr};

}  // namespace laneops
