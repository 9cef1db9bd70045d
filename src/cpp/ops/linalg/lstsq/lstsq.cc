#include <algorithm>
#include <cmath>
#include <limits>

#include "ops/linalg/family.h"
#include "ops/linalg/lstsq/lstsq_plan.h"
#include "ops/linalg/matrix_shape.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kRcond, kCovariance };

// Integers are taken as exact.
double UnitRoundoff(DType dtype) {
  if (dtype == kBFloat16) return 0x1p-8;
  if (dtype == kFloat16) return 0x1p-11;
  return RealOf(dtype) == kFloat32 ? 0x1p-24 : 0x1p-53;
}

// What a dependent column of length 1 can have left: the errors of the arithmetic, or those of the data's own rounding.
double DefaultTolerance(DType dtype, int64_t m, int64_t n) {
  // In the smallest matrices, the errors do not shrink with the size.
  constexpr int64_t kLeastSide = 16;
  // Without a limit, a long row of float16 would have rank 0.
  constexpr double kLimit = 0.5;
  const double arithmetic = 0x1p-52 * static_cast<double>(std::max({m, n, kLeastSide}));
  return std::min(std::max(arithmetic, 2 * UnitRoundoff(dtype) * std::sqrt(static_cast<double>(n))), kLimit);
}

Planned PlanLstsq(Check& check, const Call& call) {
  const Operand& a = check.Input();
  const Operand& b = check.Input();
  const MatrixShape shape(check, a);
  const Attr& rcond = call.attr(kRcond);
  if (!(rcond.number() >= 0)) check.Fail("rcond is negative or NaN; expected at least 0");

  const int64_t n = shape.columns;
  const Dims x_shape = shape.OfSolution(check, a, b);
  if (shape.rows > 0 && n > std::numeric_limits<int32_t>::max()) {
    check.Fail("{} has {} columns; expected few enough to number in an int32", {a.name, n});
  }
  const DType promoted = Promote(a.dtype, b.dtype);
  const Operand& x = check.Output(x_shape, kSolverResults.Has(promoted) ? promoted : kFloat64);
  check.KeepsComplex(a, x);
  check.KeepsComplex(b, x);
  const Operand& rank = check.Output(shape.batch, kInt32);

  const bool wants_covariance = call.attr(kCovariance).flag();
  Dims sides = shape.batch;
  if (check.ok() && b.rank() == a.rank()) sides.push_back(b.shape.back());
  // Sums of squares soon leave the range of float16.
  const DType statistics = Promote(x.dtype, kFloat32);
  const Operand& rss = wants_covariance ? check.Output(sides, RealOf(statistics)) : check.Absent();
  if (wants_covariance && sides.size() + 2 > kMaxRank) {
    check.Fail("{} has rank {}; expected less, as covariance has one axis more", {b.name, b.rank()});
  }
  for (int axis = 0; axis < 2 && check.ok() && wants_covariance; ++axis) sides.push_back(n);
  const Operand& covariance = wants_covariance ? check.Output(sides, statistics) : check.Absent();
  if (covariance.present) check.KeepsComplex(a, covariance);

  return check.Finish(shape.BatchCut(), [&] {
    const auto if_present = [](const Operand& operand) { return operand.present ? &operand : nullptr; };
    return MakeLstsqPlan({a, b, x, if_present(rank), if_present(rss), if_present(covariance)},
                         {rcond.number(DefaultTolerance(a.dtype, shape.rows, n)), !rcond.present()}, check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("a", kSolverInputs),   In("b", kSolverInputs),
                                    Out("x", kSolverResults), Out("rank", DTypeSet{kInt32}).Optional(),
                                    Out("rss", kFloats),      Out("covariance", kSolverResults).Optional()};
constexpr AttrParam kAttrs[] = {attr::Number("rcond"), attr::Flag("covariance")};

}  // namespace

constinit const OpDef kLstsq = {"lstsq", kTensors, kAttrs, PlanLstsq};

}  // namespace laneops
