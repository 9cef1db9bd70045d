#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "ops/linalg/solve/solve_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

Planned PlanInverse(Check& check, const Call& /*call*/) {
  const Operand& a = check.Input();
  check.Absent();
  const MatrixShape shape(check, a);
  shape.ExpectSquare(check, a);
  const Operand& out = check.Output(a.shape, FloatingResultOf(a.dtype));
  check.KeepsComplex(a, out);
  return check.Finish(shape.BatchCut(), [&] {
    return MakeSolvePlan(a, nullptr, out, MatrixForm::kGeneral, SolvedIn(a.dtype, out.dtype), check.threads());
  });
}

constexpr DTypeSet kOnChips = cann::kFloatsAndDouble | kComplexes;
// The slots are those of solve, whose plan this shares.
constexpr TensorParam kTensors[] = {In("a", {kSolverInputs, kOnChips}), In("b", DTypeSet{}).Optional(),
                                    Out("out", {kSolverResults, kOnChips})};

}  // namespace

constinit const OpDef kInverse = {"inverse", kTensors, {}, PlanInverse};

}  // namespace laneops
