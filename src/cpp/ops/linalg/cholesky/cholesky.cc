#include <utility>

#include "ops/linalg/cholesky/cholesky_plan.h"
#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kUpper };

constexpr int64_t kLargestOnChips = 8192;

Planned PlanCholesky(Check& check, const Call& call) {
  const Operand& a = check.Input();
  const MatrixShape shape(check, a);
  shape.ExpectSquare(check, a);
  if (check.on_chip() && shape.rows > kLargestOnChips) {
    check.Fail("{} has {} rows; expected at most {} on this chip", {a.name, shape.rows, kLargestOnChips});
  }
  const Operand& out =
      check.Output(a.shape, FloatingResultOf(a.dtype), check.on_chip() ? DTypeSet{a.dtype} : kAllDTypes);
  check.KeepsComplex(a, out);

  return check.Finish(shape.BatchCut(), [&] {
    // The upper factor is the transpose of the lower one of the transpose.
    View views[] = {a, out};
    for (View& view : views) {
      if (call.attr(kUpper).flag()) std::swap(view.strides[a.rank() - 2], view.strides[a.rank() - 1]);
    }
    return MakeCholeskyPlan(views[0], views[1], SolvedIn(a.dtype, out.dtype), check.threads());
  });
}

constexpr DTypeSet kOnChips = cann::kFloats | DTypeSet{kBFloat16};
constexpr TensorParam kTensors[] = {In("a", ChipDTypes(kSolverInputs, {}).Since(kDav2201, kOnChips)),
                                    Out("out", kSolverResults)};
constexpr AttrParam kAttrs[] = {attr::Flag("upper").COnly()};

}  // namespace

constinit const OpDef kCholesky = {"cholesky", kTensors, kAttrs, PlanCholesky};

}  // namespace laneops
