#include <array>
#include <utility>

#include "loops/transfer.h"
#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "ops/linalg/solve/solve_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kUpper, kTranspose, kUnitDiagonal };
enum Slot : uint8_t { kB, kA, kX, kCopyOfA };

// Returns how many bytes the origin moves.
int64_t Reverse(View& view, int axis) {
  view.strides[axis] = -view.strides[axis];
  return (1 - view.shape[axis]) * view.strides[axis] * static_cast<int64_t>(SizeOf(view.dtype));
}

// A lower triangle is an upper one with its rows and columns in reverse.
class TriangularPlan final : public Plan {
 public:
  // `a` and `b` have been broadcast.
  TriangularPlan(View a, View b, View x, const Operand& copy, const Call& call, int threads)
      : a_(a), copy_(copy), copies_(copy.present && !copy.empty()) {
    const int rows = a.rank() - 2;
    const bool transposes = call.attr(kTranspose).flag();
    if (transposes) std::swap(a.strides[rows], a.strides[rows + 1]);
    solves_ = x.count() > 0;
    if (!solves_) return;
    if (call.attr(kUpper).flag() == transposes)
      shifts_ = {Reverse(a, rows) + Reverse(a, rows + 1), Reverse(b, rows), Reverse(x, rows)};
    const MatrixForm form = call.attr(kUnitDiagonal).flag() ? MatrixForm::kUnitUpper : MatrixForm::kUpper;
    solve_ = MakeSolvePlan(a, &b, x, form, SolvedIn(x.dtype, x.dtype), threads);
  }

  bool ok() const { return solve_ || !solves_; }

  void Run(const Origins& origins, std::byte* workspace) const override {
    if (copies_) Transfer(a_, origins[kA], copy_, origins[kCopyOfA], nullptr);
    if (!solves_) return;
    std::byte* const shifted[kMaxOperands] = {origins[kA] + shifts_[0], origins[kB] + shifts_[1],
                                              origins[kX] + shifts_[2]};
    solve_->Run(shifted, workspace);
  }

  int64_t workspace_size() const override { return solves_ ? solve_->workspace_size() : 0; }
  const char* path() const override { return solves_ ? solve_->path() : "copy"; }

 private:
  const View a_;
  const View copy_;
  const bool copies_;
  bool solves_;
  std::array<int64_t, 3> shifts_ = {};  // of a, b and x
  PlanPtr solve_;
};

Planned PlanTriangularSolve(Check& check, const Call& call) {
  const Operand& b = check.Input();
  const Operand& a = check.Input({b.dtype});
  if (check.on_chip() && call.attr(kUnitDiagonal).flag()) check.DTypeIn(a.name, a.dtype, {kFloat32});
  const MatrixShape b_shape(check, b);
  MatrixShape shape(check, a);
  shape.ExpectSquare(check, a);
  if (b_shape.rows != shape.rows)
    check.Fail("{} has shape {}; expected {} rows, as {} has", {b.name, b.shape, shape.rows, a.name});

  Operand a_batch = a;
  Operand b_batch = b;
  a_batch.shape = shape.batch;
  b_batch.shape = b_shape.batch;
  shape.batch = check.BroadcastShape({&b_batch, &a_batch});
  const Operand& x = check.Output(shape.With({shape.rows, b_shape.columns}), b.dtype, {b.dtype});
  const Dims a_shape = shape.With({shape.rows, shape.rows});
  const Operand& copy = check.Output(a_shape, b.dtype, {b.dtype});

  return check.Finish({}, [&]() -> PlanPtr {
    PlanPtr plan =
        MakePlan<TriangularPlan>(a.BroadcastTo(a_shape), b.BroadcastTo(x.shape), x, copy, call, check.threads());
    return plan && static_cast<const TriangularPlan&>(*plan).ok() ? std::move(plan) : nullptr;
  });
}

constexpr ChipDTypes kDTypes(kSolverResults, kComplexes | DTypeSet{kFloat32, kFloat64});
constexpr TensorParam kTensors[] = {In("b", kDTypes), In("a", kDTypes), Out("x", kDTypes),
                                    Out("copy", kDTypes).Optional()};
constexpr AttrParam kAttrs[] = {attr::Flag("upper"), attr::Flag("transpose"), attr::Flag("unitDiagonal")};

}  // namespace

constinit const OpDef kTriangularSolve = {"triangularSolve", kTensors, kAttrs, PlanTriangularSolve};

}  // namespace laneops
