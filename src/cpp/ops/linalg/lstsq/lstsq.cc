#include <algorithm>
#include <limits>

#include "ops/linalg/lstsq/lstsq_plan.h"
#include "ops/linalg/matrix_shape.h"
#include "ops/ops.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanLstsq(const Context& context, const Arg& a_arg, const Arg& b_arg, std::optional<double> rcond,
                  const Arg& x_arg, const Arg& rank_arg) {
  constexpr DTypeSet kDTypes = kFloats | kComplexes;
  Check check(context, "lstsq");
  const Operand& a = check.Input(a_arg, kDTypes);
  const Operand& b = check.Input(b_arg, kDTypes);
  const MatrixShape shape(check, a);
  if (rcond && !(*rcond >= 0)) check.Fail("rcond is negative or NaN; expected at least 0");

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
  const Operand& x = check.Output(x_arg, x_shape, a.dtype == b.dtype ? a.dtype : compute, kDTypes);
  check.KeepsComplex(a, x);
  check.KeepsComplex(b, x);
  const bool has_rank = context.infer_outputs || rank_arg.spec != nullptr;
  const Operand& rank = has_rank ? check.Output(rank_arg, shape.batch, kInt32, {kInt32}) : check.Absent();

  const double epsilon = is_double ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
  return check.Finish([&] {
    return MakeLstsqPlan(a, b, x, has_rank ? &rank : nullptr, compute,
                         rcond.value_or(epsilon * static_cast<double>(std::max(m, n))), context.threads);
  });
}

}  // namespace laneops
