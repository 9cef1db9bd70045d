#include <algorithm>
#include <limits>

#include "ops/linalg/family.h"
#include "ops/linalg/lstsq/lstsq_plan.h"
#include "ops/linalg/matrix_shape.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kRcond };

Planned PlanLstsq(Check& check, const Call& call) {
  const Operand& a = check.Input();
  const Operand& b = check.Input();
  const MatrixShape shape(check, a);
  const Attr& rcond = call.attr(kRcond);
  if (!(rcond.number() >= 0)) check.Fail("rcond is negative or NaN; expected at least 0");

  const int64_t m = shape.rows;
  const int64_t n = shape.columns;
  Dims b_shape = shape.With({m});
  Dims x_shape = shape.With({n});
  if (check.ok() && b.rank() == a.rank()) {
    b_shape.push_back(b.shape.back());
    x_shape.push_back(b.shape.back());
  }
  if (b.shape != b_shape) {
    check.Fail("{} has shape {}; for {} of shape {}, expected {} or that and one more axis",
               {b.name, b.shape, a.name, a.shape, shape.With({m})});
  }
  if (m > 0 && n > std::numeric_limits<int32_t>::max()) {
    check.Fail("{} has {} columns; expected few enough to number in an int32", {a.name, n});
  }

  const bool is_double = RealOf(a.dtype) == kFloat64 || RealOf(b.dtype) == kFloat64;
  const DType compute = ComputeDType(IsComplex(a.dtype) || IsComplex(b.dtype), is_double);
  const Operand& x = check.Output(x_shape, a.dtype == b.dtype ? a.dtype : compute);
  check.KeepsComplex(a, x);
  check.KeepsComplex(b, x);
  const Operand& rank = check.Output(shape.batch, kInt32);

  const double epsilon = is_double ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
  return check.Finish(Cut::Leading(a.shape, a.rank() - 2).ContiguousPieces(17), [&] {
    return MakeLstsqPlan(a, b, x, rank.present ? &rank : nullptr, compute,
                         rcond.number(epsilon * static_cast<double>(std::max(m, n))), check.threads());
  });
}

constexpr DTypeSet kDTypes = kFloats | kComplexes;
constexpr TensorParam kTensors[] = {In("a", kDTypes), In("b", kDTypes), Out("x", kDTypes),
                                    Out("rank", DTypeSet{kInt32}).Optional()};
constexpr AttrParam kAttrs[] = {attr::Number("rcond")};

}  // namespace

constinit const OpDef kLstsq = {"lstsq", kTensors, kAttrs, PlanLstsq};

}  // namespace laneops
