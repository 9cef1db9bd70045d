#include <algorithm>
#include <limits>

#include "ops/linalg/matrix_shape.h"
#include "ops/linalg/qr/qr_plan.h"
#include "ops/ops.h"
#include "runtime/check.h"

namespace laneops {

Planned PlanQr(const Context& context, const Arg& a_arg, const QrOptions& options, const Arg& q_arg, const Arg& r_arg,
               const Arg& permutation_arg) {
  Check check(context, "qr");
  const DTypeSet dtypes = context.profile->qr;
  const Operand& a = check.Input(a_arg, dtypes);
  const MatrixShape shape(check, a);
  const QrMode mode = options.mode;
  if (mode != QrMode::kReduced && mode != QrMode::kComplete && mode != QrMode::kR) {
    check.Fail("mode is {}; expected 0 (reduced), 1 (complete) or 2 (r)", {static_cast<int64_t>(mode)});
  }

  const int64_t m = shape.rows;
  const int64_t n = shape.columns;
  const int64_t inner = mode == QrMode::kComplete ? m : std::min(m, n);
  const Operand& q = check.Output(q_arg, mode == QrMode::kR ? Dims{0} : shape.With({m, inner}), a.dtype, dtypes);
  const Operand& r = check.Output(r_arg, shape.With({inner, n}), a.dtype, dtypes);
  if (mode != QrMode::kR) check.KeepsComplex(a, q);
  check.KeepsComplex(a, r);

  if (options.pivoting && n > std::numeric_limits<int32_t>::max()) {
    check.Fail("{} has {} columns; expected few enough for an int32 permutation", {a.name, n});
  }
  if (!options.pivoting && permutation_arg.spec != nullptr) {
    check.Fail("{} is given; expected it only with pivoting", {permutation_arg.name});
  }
  const Operand& permutation =
      options.pivoting ? check.Output(permutation_arg, shape.With({n}), kInt32, {kInt32}) : check.Absent();

  return check.Finish([&] {
    return MakeQrPlan(a, mode == QrMode::kR ? nullptr : &q, r, options.pivoting ? &permutation : nullptr,
                      options.positive, context.threads);
  });
}

}  // namespace laneops
