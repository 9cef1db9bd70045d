#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "ops/linalg/solve/solve_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

Planned PlanSolve(Check& check, const Call& /*call*/) {
  const Operand& a = check.Input();
  const Operand& b = check.Input();
  const MatrixShape shape(check, a);
  shape.ExpectSquare(check, a);
  const DType promoted = Check::Promoted({&a, &b});
  const Operand& x = check.Output(shape.OfSolution(check, a, b), FloatingResultOf(promoted));
  check.KeepsComplex(a, x);
  check.KeepsComplex(b, x);
  // An `a` of plain numbers or integers is not rounded to the dtype of `b`: its condition would magnify that.
  const DType dtype = SolvedIn(Promote(promoted, SolvedIn(a.dtype, kFloat32)), x.dtype);
  return check.Finish(shape.BatchCut(),
                      [&] { return MakeSolvePlan(a, &b, x, MatrixForm::kGeneral, dtype, check.threads()); });
}

constexpr TensorParam kTensors[] = {In("a", kSolverInputs).Weak(), In("b", kSolverInputs).Weak(),
                                    Out("x", kSolverResults)};

}  // namespace

constinit const OpDef kSolve = {"solve", kTensors, {}, PlanSolve};

}  // namespace laneops
